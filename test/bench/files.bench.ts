import { setTimeout as sleep } from 'node:timers/promises';
import { ok, type Shop } from '../support/index.js';
import { workbook } from '../support/workbook.js';
import { round, secondsFor, withPeakMemory, type Bench } from './bench.js';
import { startHistory } from './big-shop.js';

const PRODUCTS = 100_000;

export default async function files(bench: Bench) {
  await importProducts(bench);
  await exportOrders(bench);
}

function catalog(prefix: string, price: number, stock: number) {
  const rows = Array.from({ length: PRODUCTS }, (_, n) => [
    `${prefix}-${n}`,
    `트레일 러닝화 ${n}`,
    price + n,
    stock,
  ]);
  return [['sku', 'name', 'price', 'stock'], ...rows];
}

const toCsv = (rows: unknown[][]) => Buffer.from(rows.map((row) => row.join()).join('\r\n'));

async function importProducts(bench: Bench) {
  await bench.withShop({}, async (shop) => {
    const hot = await shop.addProduct({ sku: 'csv-0', stock: 1_000_000 });

    async function measure(name: string, file: Buffer, ceiling?: number) {
      const { seconds, slowestMs, memoryMb } = await withPeakMemory(shop.instances[0]!, () =>
        whileSelling(shop, hot, () => ok(shop.staff.post('/v1/admin/products/import', file))),
      );
      const note = `slowest order meanwhile ${round(slowestMs)} ms`;
      await bench.report({ name, value: seconds, unit: 's', memoryMb, note, ceiling });
    }

    await measure('Import 100,000 new products, CSV', toCsv(catalog('csv', 10_000, 50)), 20);
    await measure('  the same file again', toCsv(catalog('csv', 10_000, 50)), 20);
    await measure('  with every price and stock changed', toCsv(catalog('csv', 20_000, 60)), 20);
    await measure('Import 100,000 new products, xlsx', workbook({ products: catalog('xlsx', 10_000, 50) }));
  });
}

/** Times `work` while buyers, one after another, order a product that is in the file. */
async function whileSelling(shop: Shop, { id }: { id: string }, work: () => Promise<unknown>) {
  const order = () => ok(shop.customer().post('/v1/orders', { items: [{ productId: id, quantity: 1 }] }));
  await order();
  const timed = secondsFor(work);
  const ended = timed.then(() => true);
  let slowestMs = 0;
  do slowestMs = Math.max(slowestMs, 1000 * (await secondsFor(order)));
  while (!(await Promise.race([ended, sleep(50, false)])));
  return { seconds: await timed, slowestMs };
}

async function exportOrders(bench: Bench) {
  // A run shorter than the default is a smoke test.
  const sizes = bench.seconds < 10 ? [2000, 20_000] : [100_000, 1_000_000];
  await bench.withShop({}, async (shop) => {
    const history = await startHistory(shop);
    let smallMb: number | undefined;
    for (const size of sizes) {
      await history.grow(size);
      // A process of its own, so that the memory is the export's and not that of filling the shop.
      const instance = await shop.addInstance({}, { roles: 'api' });
      const download = async (query: string, expected: number) => {
        const { seconds, memoryMb } = await withPeakMemory(instance, async () => ({
          seconds: await secondsFor(() =>
            countRows(`${instance.url}/v1/admin/orders/export?${query}`, shop, expected),
          ),
        }));
        return { value: expected / seconds, unit: 'orders/s', memoryMb };
      };

      const all = await download('', size);
      await bench.report({ name: `Export ${round(size)} orders`, ...all });
      if (smallMb) {
        await bench.report({
          name: '  memory, against a tenth as many',
          value: all.memoryMb / smallMb,
          unit: '×',
          ceiling: 1.25,
        });
      }
      smallMb = all.memoryMb;
      await bench.report({
        name: '  those of the best seller',
        ...(await download(`productId=${history.bestSeller.id}`, size / 5)),
      });
      await instance.stop();
    }
  });
}

async function countRows(url: string, { staff }: Shop, expected: number) {
  const response = await fetch(url, { headers: { authorization: `Bearer ${staff.token}` } });
  let rows = -1;
  for await (const chunk of response.body!) {
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) rows += 1;
  }
  if (rows !== expected) throw new Error(`The export had ${rows} rows, not ${expected}.`);
}
