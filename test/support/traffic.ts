import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ok, type Answer } from './client.js';
import { eventually } from './eventually.js';
import type { Shop } from './shop.js';

/** Repeats `act` in several loops until it is stopped. `stop` fails if any repetition did. */
export function keepDoing(
  act: (loop: number, n: number) => Promise<unknown>,
  { loops = 4, pauseMs = 10 } = {},
) {
  const counts: number[] = Array(loops).fill(0);
  const total = () => counts.reduce((sum, count) => sum + count);
  let stopped = false;
  const finished = Promise.all(
    counts.map(async (_, loop) => {
      while (!stopped) {
        await act(loop, counts[loop]);
        counts[loop] += 1;
        await sleep(pauseMs);
      }
    }),
  );
  finished.catch(() => (stopped = true));
  return {
    /** Waits until this many more repetitions have ended. */
    async more(count: number) {
      const target = total() + count;
      await Promise.race([finished, eventually(() => expect(stopped || total() >= target).toBe(true))]);
    },
    /** Resolves to the number of repetitions of each loop, and their total. */
    async stop() {
      stopped = true;
      await finished;
      return { counts, total: total() };
    },
  };
}

/** A new customer's order for one unit. Calling it again repeats the same request. */
export function newOrder(shop: Shop, product: { id: string }): () => Promise<Answer> {
  const [customer, key] = [shop.customer(), randomUUID()];
  return () => customer.post('/v1/orders', { items: [{ productId: product.id, quantity: 1 }] }, { key });
}

/** Waits for the pipeline, then checks that the orders, the stats and the audit all agree on the units sold. */
export async function expectSold(shop: Shop, product: { id: string; stock: number }, units: number) {
  await shop.idle();
  expect(await shop.stockOf(product)).toBe(product.stock - units);
  expect(await ok(shop.staff.get(`/v1/admin/stats/products/${product.id}`))).toMatchObject({
    unitsOrdered: units,
  });
  expect(await ok(shop.staff.get('/v1/admin/pipeline'))).toMatchObject({ deadLetters: 0 });
  expect(await ok(shop.staff.get('/v1/admin/audit'))).toMatchObject({ ok: true, violations: [] });
}
