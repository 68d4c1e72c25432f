import type { Shop } from '../support/index.js';
import { round, withPeakMemory, type Bench } from './bench.js';
import { placeOne, rush } from './load.js';

const BUYERS = [64, 256];

/** Many buyers, one product, with the relay and every consumer running. */
export default async function hotProduct(bench: Bench) {
  const placeAll = async (shop: Shop, buyerCounts: number[], { consuming = true } = {}) => {
    const product = await shop.addProduct({ stock: 1_000_000_000 });
    const place = (connections: number, seconds: number) =>
      rush(shop, [{ call: () => placeOne(product) }], { connections, seconds, expect: 201 });
    await place(64, 6);

    const results = new Map();
    for (const buyers of buyerCounts) {
      if (consuming) await shop.idle(300_000);
      const result = await withPeakMemory(shop.instances[0]!, () => place(buyers, bench.seconds));
      results.set(buyers, result);
    }
    return results;
  };

  const single = await bench.withShop({ GROUP_COMMIT_MAX: 1, DATABASE_WAIT_MS: 20_000 }, (shop) =>
    placeAll(shop, [1, ...BUYERS]),
  );
  const grouped = await bench.withShop({}, async (shop) => {
    const results = await placeAll(shop, [1, ...BUYERS]);
    const product = await shop.addProduct({ stock: 1_000_000_000 });
    await bench.sustain(
      shop,
      { name: 'Server, one product, 256 buyers, sustained', unit: 'orders/s' },
      (seconds) =>
        rush(shop, [{ call: () => placeOne(product) }], { connections: 256, seconds, expect: 201 }),
    );
    return results;
  });

  for (const buyers of BUYERS) {
    const [oneEach, shared] = [
      await bench.reference('one each', buyers),
      await bench.reference('shared', buyers),
    ];
    const { value } = grouped.get(buyers);
    const times = (reference: number) => ({ value: value / reference, unit: 'times' });
    await bench.report({
      name: `Server with GROUP_COMMIT_MAX=1, ${buyers} buyers`,
      unit: 'orders/s',
      ...single.get(buyers),
    });
    await bench.report({
      name: `Server, one product, ${buyers} buyers`,
      unit: 'orders/s',
      ...grouped.get(buyers),
    });
    await bench.report({
      name: '  against GROUP_COMMIT_MAX=1',
      ...times(single.get(buyers).value),
      floor: 10,
    });
    await bench.report({ name: '  against plain SQL, one transaction each', ...times(oneEach), floor: 5 });
    await bench.report({
      name: '  against plain SQL, shared transactions',
      value: (100 * value) / shared,
      unit: '%',
    });
  }
  await bench.report({
    name: 'A lone buyer',
    unit: 'orders/s',
    ...grouped.get(1),
    note: `${round(single.get(1).value)} with GROUP_COMMIT_MAX=1`,
  });

  const alone = await bench.withShop({}, (shop) => placeAll(shop, [256], { consuming: false }), {
    roles: 'api,relay',
  });
  const cost = 100 * (1 - grouped.get(256).value / alone.get(256).value);
  await bench.report({
    name: 'Server without consumers, 256 buyers',
    unit: 'orders/s',
    ...alone.get(256),
    note: `they cost ${round(cost)}%`,
  });
}
