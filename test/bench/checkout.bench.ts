import type { Bench } from './bench.js';
import { cancel, checkout, rush, type Paid } from './load.js';

/** Money in and out through the sandbox gateway, which keeps its books in the same MySQL. */
export default async function checkoutAndCancel(bench: Bench) {
  await bench.withShop({}, async (shop) => {
    const product = await shop.addProduct({ stock: 1_000_000_000 });
    const paid: Paid[] = [];
    const steps = checkout(product, (order) => paid.push(order));
    await bench.burstAndSustain(
      shop,
      { name: 'Place and pay, one product', unit: 'orders/s', floors: { burst: 600, sustained: 500 } },
      (seconds) => rush(shop, steps, { connections: 256, seconds, expect: 200 }),
    );

    const cancelMany = (requests: number) =>
      rush(shop, [{ call: () => cancel(paid.pop()!) }], { connections: 256, requests, expect: 200 });
    await cancelMany(Math.max(256, Math.floor(paid.length / 30)));
    const figure = { name: 'Cancel, with the refunds keeping up', unit: 'cancels/s', scaledFloor: 500 };
    // The load tool builds one request more than it sends on each connection.
    await bench.sustain(shop, figure, () => cancelMany(paid.length - 256));
  });
}
