import { setTimeout as sleep } from 'node:timers/promises';
import pidusage from 'pidusage';
import { ok, type Shop } from '../support/index.js';
import { round, type Bench } from './bench.js';
import { atRate, get, must, percentiles, placeOne, withConnections, type Send } from './load.js';

/** The order's own, its product's, and its chat room's. */
const EVENTS_PER_ORDER = 3;

/** A whole round of the scheduled work. */
const IDLE_MS = 60_000;

/** Delays at fixed arrival rates, both as stated and scaled to this machine, and the cost of doing nothing. */
export default async function latency(bench: Bench) {
  const seconds = bench.seconds * 2;
  await bench.withShop({}, async (shop) => {
    const product = await shop.addProduct({ stock: 1_000_000_000 });
    await withConnections(shop, async (send) => {
      const sell = (rate: number) => atRate({ rate, seconds }, () => must(send(placeOne(product))));
      await sell(1000);

      for (const events of [600, await bench.scaled(600)]) {
        await shop.idle();
        const before = await relayDelays(shop);
        await sell(events / EVENTS_PER_ORDER);
        const counts = (await relayDelays(shop)).map(
          ([ms, count], n) => [ms, count - before[n]![1]] as const,
        );
        const [value] = counts.find(([, count]) => count >= 0.99 * counts.at(-1)![1])!;
        const name = `Commit to Kafka's answer at ${round(events)} events/s, p99 within`;
        await bench.report({ name, value, unit: 'ms', ceiling: 40 });
      }

      for (const rate of [500, await bench.scaled(500)]) {
        await shop.idle();
        const [orders, { p50, p99 }] = await Promise.all([sell(rate), timeToStats(shop, send, seconds)]);
        await bench.report({ name: 'Place, one product, at a fixed rate', unit: 'orders/s', ...orders });
        await bench.report({
          name: '  until a sale shows in stats, p99',
          value: p99,
          unit: 'ms',
          p50,
          ceiling: 250,
        });
      }
    });

    await shop.idle();
    // After the load, V8 collects garbage a few more times to give memory back.
    await sleep(IDLE_MS);
    const cpuMs = async () => (await pidusage(shop.instances[0]!.pid)).ctime;
    const before = await cpuMs();
    await sleep(IDLE_MS);
    const value = (100 * ((await cpuMs()) - before)) / IDLE_MS;
    await bench.report({ name: 'An idle server', value, unit: '% of a core', ceiling: 2 });
  });
}

/** The relay's histogram: for each bound in milliseconds, the events that took no longer. */
async function relayDelays({ staff }: Shop) {
  const metrics: string = await ok(staff.get('/metrics'));
  return [...metrics.matchAll(/^openrun_relay_delay_seconds_bucket\{le="(.+?)".*\} (\d+)$/gm)].map(
    ([, bound, count]) => [bound === '+Inf' ? Infinity : Number(bound) * 1000, Number(count)] as const,
  );
}

/** Sells one unit of another product at a time, and times from the order's answer to its showing in stats. */
async function timeToStats(shop: Shop, send: Send, seconds: number) {
  const product = await shop.addProduct({ stock: 1_000_000 });
  const stats = get(`/v1/admin/stats/products/${product.id}`, shop.staff.token);
  const delays: number[] = [];
  for (const end = performance.now() + seconds * 1000; performance.now() < end;) {
    await must(send(placeOne(product)));
    const start = performance.now();
    while ((await must(send(stats))).unitsOrdered === delays.length) await sleep(10);
    delays.push(performance.now() - start);
  }
  return percentiles(delays);
}
