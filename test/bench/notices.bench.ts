import { setTimeout as sleep } from 'node:timers/promises';
import { ok, signToken, type Shop } from '../support/index.js';
import { addPhoneProfiles, phoneOf, startSolapi, type Solapi } from '../support/solapi-server.js';
import { round, withPeakMemory, type Bench } from './bench.js';
import { many, must, percentiles, placeOne, withConnections } from './load.js';

const LATENCY_MS = 50;

/** A bulk notice to everyone who bought a product, by Alimtalk, while other orders are placed. */
export default async function notices(bench: Bench) {
  const buyers = Math.min(100_000, Math.ceil(bench.seconds * 10_000));
  const solapi = await startSolapi(['announcement.ko', 'order_paid.ko'], { latencyMs: LATENCY_MS });
  try {
    await bench.withShop(solapi.settings, async (shop) => {
      await solapi.approve(shop);
      const productId = await sellTo(shop, buyers);
      // The sale has grown this process's heap, which would hide what the bulk notice needs.
      await shop.instances[0]!.stop();
      const instance = await shop.addInstance();
      const timeOrderNotice = await orderNoticeTimer(shop, solapi, phoneOf(buyers));
      await timeOrderNotice();

      const start = performance.now();
      const { id } = await ok(
        shop.staff.post('/v1/admin/bulk-notices', {
          title: '배송 지연 안내',
          text: '배송이 이틀 늦어집니다.',
          productId,
        }),
      );
      const waits: number[] = [];
      const until = (sent: number) =>
        withPeakMemory(instance, async () => {
          for (;;) {
            waits.push(await timeOrderNotice());
            const { status, deliveries } = await ok(shop.staff.get(`/v1/admin/bulk-notices/${id}`));
            if (deliveries.sent >= sent || status === 'done') return {};
            await sleep(100);
          }
        });
      const [half, whole] = [await until(buyers / 2), await until(buyers)];
      const seconds = (performance.now() - start) / 1000;

      const received = solapi.messages.filter(({ to }) => to !== phoneOf(buyers));
      if (received.length !== buyers || new Set(received.map(({ to }) => to)).size !== buyers)
        throw new Error(`The provider took ${received.length} messages for ${buyers} buyers.`);
      await bench.report({
        name: `${buyers.toLocaleString('en')} bulk notices, provider at ${LATENCY_MS} ms`,
        value: seconds,
        unit: 's',
        memoryMb: Math.max(half.memoryMb, whole.memoryMb),
        note: `${round(buyers / seconds)} a second`,
        ceiling: 60,
      });
      await bench.report({
        name: '  peak memory in the second half, against the first',
        value: (100 * whole.memoryMb) / half.memoryMb,
        unit: '%',
        ceiling: 125,
      });
      await bench.report({
        name: '  slowest order notice meanwhile, from order to provider',
        value: Math.max(...waits),
        unit: 'ms',
        p50: percentiles(waits).p50,
        note: `${waits.length} orders`,
        ceiling: 1000,
      });
    });
  } finally {
    solapi.close();
  }
}

/** The product is free, so that placing pays. The buyers get their phones afterwards, so that the sale sends nothing. */
async function sellTo(shop: Shop, buyers: number): Promise<string> {
  const product = await shop.addProduct({ price: 0, stock: buyers });
  await withConnections(shop, (send) =>
    many(buyers, async (n) => (await must(send(placeOne(product, signToken({ sub: `buyer-${n}` }))))).id),
  );
  await shop.idle(900_000);
  await addPhoneProfiles(shop, buyers);
  return product.id;
}

async function orderNoticeTimer(shop: Shop, solapi: Solapi, phone: string) {
  const [customer, product] = [shop.customer(), await shop.addProduct({ price: 0, stock: 1_000_000 })];
  await ok(customer.put('/v1/me', { phone }));
  return async () => {
    const start = performance.now();
    const arrived = new Promise<void>((resolve) => (solapi.onSend = ([{ to }]) => to === phone && resolve()));
    await ok(customer.post('/v1/orders', { items: [{ productId: product.id, quantity: 1 }] }));
    await arrived;
    return performance.now() - start;
  };
}
