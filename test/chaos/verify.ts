import { eventually, ok, type Shop } from '../support/index.js';
import type { Site } from './site.js';
import type { Comparison } from './visit.js';

const EXAMPLES = 5;

/** Waits until both instances work, no order is left unpaid, and every event and job is done. */
export async function recover({ shop, slots }: Site, timeoutMs: number) {
  await eventually(async () => {
    for (const { instance } of slots) await ok(shop.anonymous.on(instance).get('/health/ready'));
    const { items: unpaid } = await ok(shop.staff.get('/v1/admin/orders?status=pending_payment&limit=1'));
    if (unpaid.length > 0) throw new Error(`Order ${unpaid[0].id} has not expired.`);
    const { brokerReachable, relays } = await ok(shop.staff.get('/v1/admin/pipeline'));
    if (!brokerReachable) throw new Error('Kafka is unreachable.');
    if (relays.length !== slots.length) throw new Error(`${relays.length} relays are live.`);
  }, timeoutMs);
  await shop.idle(timeoutMs);
}

/** A row that is there twice but was recorded once is a difference too. */
export async function compare({ database }: Shop, { name, recorded, found }: Comparison) {
  const [rows] = await database.pool.query({ sql: found, rowsAsArray: true });
  const surplus = new Map<string, number>();
  const count = (row: unknown, change: number) => {
    const text = JSON.stringify(row);
    surplus.set(text, (surplus.get(text) ?? 0) + change);
  };
  for (const row of rows as unknown[]) count(row, 1);
  for (const row of recorded) count(row, -1);

  return Object.entries({ missing: -1, 'doubled or never acknowledged': 1 }).flatMap(([label, sign]) => {
    const wrong = [...surplus].filter(([, n]) => Math.sign(n) === sign).map(([text]) => text);
    return wrong.length > 0
      ? [`${name}: ${wrong.length} ${label}\n${wrong.sort().slice(0, EXAMPLES).join('\n')}`]
      : [];
  });
}

export async function audit({ staff }: Shop) {
  const { checked, skipped, violations } = await ok(staff.get('/v1/admin/audit'));
  const { items: deadLetters } = await ok(
    staff.get(`/v1/admin/failures?state=DEAD_LETTER&limit=${EXAMPLES}`),
  );
  const problems: string[] = [
    ...violations.map(
      ({ invariant, rows }) => `audit: ${invariant}\n${JSON.stringify(rows.slice(0, EXAMPLES))}`,
    ),
    ...skipped.map(({ invariant, reason }) => `audit: ${invariant} was skipped. ${reason}`),
    ...deadLetters.map((job) => `dead letter: ${JSON.stringify(job)}`),
  ];
  return { invariants: checked.length as number, problems };
}
