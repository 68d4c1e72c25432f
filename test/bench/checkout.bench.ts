import { round, type Bench } from './bench.js';
import { atRate, checkout, get, must, post, rush, withConnections } from './load.js';

interface Paid {
  id: string;
  token: string;
}

const cancel = ({ id, token }: Paid) => post(`/v1/orders/${id}/cancel`, token, {});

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

  const [instant, slow] = [await withGateway(bench, 0), await withGateway(bench, 10_000)];
  for (const what of ['Cancel', 'Read'] as const) {
    await bench.report({
      name: `${what} p99 with a 10 s gateway, against an instant one`,
      value: slow[what].p99 / instant[what].p99,
      unit: 'times',
      note: `${round(slow[what].p99)} ms and ${round(instant[what].p99)} ms`,
      ceiling: 1.5,
    });
  }
}

/** 100 cancels and 100 reads a second, while refunds take this long. */
function withGateway(bench: Bench, latencyMs: number) {
  const pace = { rate: 100, seconds: bench.seconds * 2 };
  return bench.withShop({}, async (shop) => {
    const product = await shop.addProduct({ stock: 1_000_000 });
    const paid: Paid[] = [];
    const steps = checkout(product, (order) => paid.push(order));
    await rush(shop, steps, { connections: 50, requests: 4 * pace.rate * pace.seconds, expect: 200 });
    await shop.idle();
    await shop.instances[0]!.stop();

    const instance = await shop.addInstance({ SANDBOX_LATENCY_MS: latencyMs });
    const [Cancel, Read] = await withConnections(instance, async (send) => {
      const run = (seconds: number) =>
        Promise.all([
          atRate({ ...pace, seconds }, () => must(send(cancel(paid.pop()!)))),
          atRate({ ...pace, seconds }, (n) => must(send(get(`/v1/orders/${paid[n]!.id}`, paid[n]!.token)))),
        ]);
      await run(pace.seconds / 2);
      return run(pace.seconds);
    });

    // The refunds that are left need not take ten seconds each.
    await instance.stop();
    await shop.addInstance();
    return { Cancel, Read };
  });
}
