import { eventually, type Shop } from '../support/index.js';
import { withAdmin } from '../support/kafka.js';
import { round, secondsFor, withPeakMemory, type Bench } from './bench.js';
import { placeOne, rush } from './load.js';

const EVENTS_PER_ORDER = 2;

/** Orders are taken with no relay running. Then a relay drains their events, and the consumers catch up. */
export default async function backlog(bench: Bench) {
  const events = 50_000 * bench.seconds;
  await bench.withShop(
    {},
    async (shop) => {
      const product = await shop.addProduct({ stock: 1_000_000_000 });
      const requests = events / EVENTS_PER_ORDER;
      await rush(shop, [{ call: () => placeOne(product) }], { connections: 256, requests, expect: 201 });

      const relay = await shop.addInstance({}, { roles: 'relay' });
      const drain = await withPeakMemory(relay, async () => ({
        value: events / (await secondsFor(() => untilNoRow(shop, 'SELECT 1 FROM outbox LIMIT 1'))),
      }));
      const name = `Relay, draining ${round(events)} events to Kafka`;
      await bench.report({ name, unit: 'events/s', ...drain, scaledFloor: 15_000 });

      const consumers = await shop.addInstance({}, { roles: 'consumers' });
      const all = await withPeakMemory(consumers, async () => ({
        value: requests / (await secondsFor(() => shop.idle(900_000))),
      }));
      await bench.report({ name: 'Every consumer catching up', unit: 'orders/s', ...all });
      await consumers.stop();

      await forgetStats(shop);
      const again = await shop.addInstance({}, { roles: 'consumers' });
      const counted = (least: number) =>
        `SELECT 1 FROM (SELECT SUM(orders_placed) AS n FROM stats_tallies) AS sums WHERE COALESCE(n, 0) < ${least}`;
      await untilNoRow(shop, counted(1));
      // Each of an order's two events counts it once, for the shop and for the product.
      const stats = await withPeakMemory(again, async () => ({
        value: events / (await secondsFor(() => untilNoRow(shop, counted(events)))),
      }));
      await bench.report({
        name: 'Stats alone catching up',
        unit: 'events/s',
        ...stats,
        scaledFloor: 10_000,
      });
    },
    { roles: 'api' },
  );
}

function untilNoRow(shop: Shop, query: string) {
  return eventually(async () => {
    if ((await shop.database.query(query)).length > 0) throw new Error(`Still a row for: ${query}`);
  }, 900_000);
}

/** As if the stats consumer had never run. The audit then shows that it rebuilt every figure. */
async function forgetStats({ database, settings }: Shop) {
  for (const table of ['stats_tallies', 'stats_buckets', 'stats_totals'])
    await database.query(`TRUNCATE ${table}`);
  await database.query('CREATE TABLE others LIKE inbox');
  await database.query("INSERT INTO others SELECT * FROM inbox WHERE consumer <> 'stats'");
  await database.query('RENAME TABLE inbox TO forgotten, others TO inbox');
  await withAdmin(String(settings.KAFKA_BROKERS), (admin) =>
    admin.deleteGroups([`${settings.KAFKA_PREFIX}.stats`]),
  );
}
