import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually, ok, Shop, writeToOutbox } from '../support/index.js';

let shop: Shop;
let product: { id: string };
let order: { id: string };

const audit = () => ok(shop.staff.get('/v1/admin/audit'));
const pipeline = () => ok(shop.staff.get('/v1/admin/pipeline'));
const place = (customer = shop.customer()) =>
  ok(customer.post('/v1/orders', { items: [{ productId: product.id, quantity: 2 }] }));

/** Runs `look` while a figure is off by one, in rows that may take a moment to appear. */
async function corrupted<T>(table: string, column: string, where: string, look: () => Promise<T>) {
  const shift = (by: number) =>
    shop.database.query(`UPDATE ${table} SET ${column} = ${column} + ${by} WHERE ${where}`);
  await eventually(async () => expect((await shift(1)).affectedRows).toBeGreaterThan(0));
  return look().finally(() => shift(-1));
}

beforeAll(async () => {
  shop = await Shop.open();
  product = await shop.addProduct({ stock: 100_000 });
  order = await place();
});
beforeEach(() => shop.idle());
afterAll(() => shop.close());

test('an idle shop passes every invariant', async () => {
  const report = await audit();
  expect(report).toMatchObject({ ok: true, violations: [], skipped: [] });
  expect(report.checked).toEqual(expect.arrayContaining(['stock_equals_ledger', 'order_money_balances']));
});

test('stock that differs from its ledger is reported', async () => {
  expect(await corrupted('products', 'stock', `id = '${product.id}'`, audit)).toMatchObject({
    ok: false,
    violations: [{ invariant: 'stock_equals_ledger', rows: [{ productId: product.id }], truncated: false }],
  });
});

test('an order whose money does not add up is reported', async () => {
  expect((await corrupted('orders', 'total', `id = '${order.id}'`, audit)).violations).toMatchObject([
    { invariant: 'order_money_balances', rows: [{ orderId: order.id, total: 20_001 }] },
  ]);
});

test('stats that differ from the orders are reported, and the command exits with 1', async () => {
  const countAsCancelled = async (quantity: number) => {
    const data = { productId: product.id, orderId: order.id, quantity, revenue: 0 };
    await writeToOutbox(shop.database, [
      { type: 'product.cancelled', topic: 'products', key: product.id, data },
    ]);
    await shop.idle();
  };
  await countAsCancelled(1);
  const { code, stdout } = await shop.cli(['audit']).finally(() => countAsCancelled(-1));
  expect(stdout).toMatch(new RegExp(`VIOLATED stats_match_orders.*\\n.*${product.id}`));
  expect(code).toBe(1);
});

test('a command that is not told the transport skips what depends on it', async () => {
  const { code, stdout } = await shop.cli(['audit', '--json'], { KAFKA_BROKERS: '', EVENT_TRANSPORT: '' });
  expect(JSON.parse(stdout).skipped[0].reason).toContain('KAFKA_BROKERS');
  expect(code).toBe(0);
});

test('audits during live traffic raise no false alarm', async () => {
  let selling = true;
  let sold = 0;
  const buyers = Array.from({ length: 4 }, async () => {
    while (selling) {
      const customer = shop.customer();
      const { id } = await place(customer);
      if ((sold += 1) % 2 === 0) await ok(customer.post(`/v1/orders/${id}/cancel`, {}));
    }
  });
  const reports = [];
  while (reports.length < 15 || sold <= 100) reports.push(await audit());
  selling = false;
  await Promise.all(buyers);

  expect(reports.flatMap(({ violations }) => violations)).toEqual([]);
  expect(reports.some(({ skipped }) => skipped.length > 0)).toBe(true);
  await shop.idle();
  expect(await audit()).toMatchObject({ ok: true, skipped: [] });
});

test('at most 100 rows are shown for an invariant', async () => {
  const { violations } = await corrupted('orders', 'total', 'TRUE', audit);
  expect([violations[0].rows.length, violations[0].truncated]).toEqual([100, true]);
});

test('while a consumer is behind, stats are skipped, and locked rows delay nothing', async () => {
  const locker = await shop.database.pool.getConnection();
  await locker.query('START TRANSACTION');
  await locker.query('SELECT 1 FROM stats_tallies FOR UPDATE');
  try {
    await place();
    // The direct transport has no queue of its own: there the events wait in the outbox.
    await eventually(async () => {
      const { transport, outboxPending, consumerLag } = await pipeline();
      expect([outboxPending > 0, consumerLag > 0]).toEqual([transport === 'direct', transport === 'kafka']);
    });
    const report = await audit();
    expect(report.violations).toEqual([]);
    expect(report.skipped).not.toEqual([]);
  } finally {
    locker.destroy();
  }
});

test('a parked event shows its bytes, and stats are skipped until it is discarded', async () => {
  await writeToOutbox(shop.database, [
    { type: 'product.ordered', topic: 'products', key: 'broken', data: { 상품: 1 } },
  ]);
  await shop.idle();

  const { items } = await ok(shop.staff.get('/v1/admin/failures?kind=parked_event'));
  expect(await ok(shop.staff.get(`/v1/admin/failures/${items[0].id}`))).toMatchObject({
    state: 'DEAD_LETTER',
    valueText: '{"상품":1}',
  });
  expect((await audit()).skipped[0].reason).toContain('Parked');

  await ok(shop.staff.post('/v1/admin/failures/discard', { filter: { kind: 'parked_event' } }));
  expect(await audit()).toMatchObject({ ok: true, skipped: [] });
});

test('during a hold for a backup, orders go on and their events stay in the outbox', async () => {
  const directory = await mkdtemp(join(tmpdir(), 'openrun-hold-'));
  const flag = join(directory, 'holding');
  const backup = 'touch "$0"; while [ -e "$0" ]; do sleep 0.05; done; exit 7';
  const hold = shop.cli(['pipeline', 'hold', '--', 'sh', '-c', backup, flag]);
  try {
    await eventually(() => expect(existsSync(flag)).toBe(true));
    await place();
    await eventually(async () => {
      const waiting = await shop.database.query(
        "SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE 'DELETE outbox %' AND time > 0",
      );
      expect(waiting).toHaveLength(1);
    });
    expect((await pipeline()).outboxPending).toBeGreaterThan(0);
  } finally {
    await rm(directory, { recursive: true });
  }
  expect((await hold).code).toBe(7);
  await shop.idle();
});
