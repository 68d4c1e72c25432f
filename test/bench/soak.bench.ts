import { ok } from '../support/index.js';
import { withPeakMemory, type Bench } from './bench.js';
import { atRate, get, must, nextToken, placeOne, post, withConnections } from './load.js';

const PARTS = 5;

/** Ten minutes of visitors who read, order and pay, one in ten of whom then cancels. Nothing may grow. */
export default async function soak(bench: Bench) {
  await bench.withShop({}, async (shop) => {
    const product = await shop.addProduct({ stock: 1_000_000_000 });
    const peaks: number[] = [];
    await withConnections(shop, async (send) => {
      const visit = async (index: number) => {
        const token = nextToken();
        await must(send(get(`/v1/products/${product.id}`)));
        const { id } = await must(send(placeOne(product, token)));
        await must(send(post(`/v1/orders/${id}/payment`, token, { paymentKey: id })));
        if (index % 10 === 0) await must(send(post(`/v1/orders/${id}/cancel`, token, {})));
      };
      await atRate({ rate: 200, seconds: 5 }, visit);

      for (let part = 1; part <= PARTS; part += 1) {
        const figure = await withPeakMemory(shop.instances[0]!, () =>
          atRate({ rate: 250, seconds: bench.sustainSeconds }, visit),
        );
        const { outboxPending, consumerLag, jobsPending } = await ok(shop.staff.get('/v1/admin/pipeline'));
        const [{ connections }] = await shop.database.query(
          'SELECT COUNT(*) AS connections FROM information_schema.processlist WHERE db = DATABASE()',
        );
        const note = `backlog ${outboxPending + consumerLag + jobsPending}, ${connections} connections`;
        await bench.report({ name: `Soak, part ${part} of ${PARTS}`, unit: 'visits/s', ...figure, note });
        peaks.push(figure.memoryMb);
      }
    });
    const value = (100 * peaks.at(-1)!) / peaks[1]! - 100;
    await bench.report({
      name: '  growth in memory from the second part to the last',
      value,
      unit: '%',
      ceiling: 5,
    });
  });
}
