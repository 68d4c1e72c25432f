import { firstIdAt, Retention } from '@openrun/database';
import { eventually, ok, Shop, type Answer } from '../support/index.js';
import { expectCount, range, Rig } from '../support/rig.js';
import { endsTheTrip, TcpProxy } from '../support/tcp-proxy.js';
import { expectSold, keepDoing, newOrder } from '../support/traffic.js';

let proxy: TcpProxy;
let shop: Shop;
let purger: Rig;

beforeAll(async () => {
  shop = await Shop.prepare();
  proxy = await TcpProxy.start(Number(new URL(shop.database.url).port || 3306));
  purger = await Rig.beside(shop, { roles: ['jobs'] });
  await shop.addInstance({
    DATABASE_URL: proxy.through(shop.database.url),
    DATABASE_WAIT_MS: 3000,
    QUEUE_LIMIT: 50,
  });
});

afterEach(() => {
  proxy.onRequest = undefined;
  proxy.up();
});

afterAll(async () => {
  await purger.stop();
  await shop.close();
  await proxy.close();
});

function expectUnavailable({ status, body, headers }: Answer) {
  expect([status, body.code, headers.get('retry-after')]).toEqual([503, 'unavailable', '1']);
}

/** Holds the product's row, so that orders for it queue behind the first. */
async function holdRow({ id }: { id: string }) {
  const connection = await shop.database.pool.getConnection();
  await connection.query('BEGIN');
  await connection.query('SELECT 1 FROM products WHERE id = ? FOR UPDATE', [id]);
  return () => connection.query('COMMIT').then(() => connection.release());
}

test.each(['down', 'freeze'] as const)(
  'when MySQL is away (%s) requests get a 503, and the instance recovers without a restart',
  async (fault) => {
    const product = await shop.addProduct();
    await ok(newOrder(shop, product)());
    const order = newOrder(shop, product);

    proxy[fault]();
    const since = Date.now();
    const [placed, read, ready, live] = await Promise.all([
      order(),
      shop.staff.get(`/v1/admin/products/${product.id}`),
      shop.anonymous.get('/health/ready'),
      shop.anonymous.get('/health/live'),
    ]);
    // Before the 15 s after which any silent connection is cut.
    expect(Date.now() - since).toBeLessThan(12_000);
    [placed, read, ready].forEach(expectUnavailable);
    expect(live.status).toBe(200);

    proxy.up();
    await eventually(() => ok(order()));
    await expectSold(shop, product, 2);
  },
);

test('a full queue answers 503 while the row that it waits for is still locked', async () => {
  const product = await shop.addProduct();
  const release = await holdRow(product);
  // More than the first group and the queue can hold between them.
  const orders = range(110).map(() => newOrder(shop, product));
  const answers = orders.map((order) => order());

  const first = await Promise.race(answers);
  expectUnavailable(first);
  expect(first.body.detail).toContain('Too many requests are waiting');
  await release();

  const placed = (await Promise.all(answers)).filter(({ status }) => status === 201);
  await eventually(() => ok(newOrder(shop, product)()));
  await expectSold(shop, product, placed.length + 1);
});

test.each([
  ['before', (link) => link.cut(), 0],
  ['after', (link) => link.loseAnswer(endsTheTrip), 1],
])(
  'when the connection drops %s MySQL gets the COMMIT of a group, callers get 503, and retries leave one order each',
  async (_, drop, committed) => {
    const product = await shop.addProduct();
    const placing = new Set();
    proxy.onRequest = (chunk, link) => {
      if (chunk.includes('INSERT INTO orders')) placing.add(link);
      if (placing.has(link) && chunk.toString().endsWith('COMMIT')) drop(link);
    };
    const orders = range(20).map(() => newOrder(shop, product));
    (await Promise.all(orders.map((order) => order()))).forEach(expectUnavailable);
    expect(await shop.stockOf(product)).toBe(product.stock - 20 * committed);

    proxy.onRequest = undefined;
    const placed = await Promise.all(orders.map((order) => ok(order())));
    expect(new Set(placed.map(({ id }) => id)).size).toBe(20);
    await expectSold(shop, product, 20);
  },
);

test('100,000 old inbox and job rows are purged under load, and nothing pending or recent goes with them', async () => {
  const digits = `(${range(10)
    .map((n) => `SELECT ${n} AS n`)
    .join(' UNION ')})`;
  const numbers = `(SELECT CONCAT(a.n, b.n, c.n, d.n, e.n) AS n FROM ${['a', 'b', 'c', 'd', 'e'].map((name) => `${digits} ${name}`).join()} WHERE a.n < 5) numbers`;
  const old = 'NOW() - INTERVAL 30 DAY';
  const addJobs = (id: string, state: string, time: string, from = 'DUAL') =>
    shop.database.query(
      `INSERT INTO jobs (id, kind, state, payload, runs, failures, history, created_at, updated_at)
       SELECT ${id}, 'aged', '${state}', '0', 0, 0, '[]', ${old}, ${time} FROM ${from}`,
    );
  const kept = ['DEAD_LETTER', 'FAILED', 'PENDING', 'PROCESSING'];
  for (const state of kept) await addJobs(`'${state}'`, state, old);
  await addJobs("'recent'", 'SENT', 'NOW() - INTERVAL 13 DAY');
  await addJobs('n', 'SENT', old, numbers);
  // Older than the topic's retention, and so still needed for a week.
  await shop.database.query("INSERT INTO inbox VALUES ('0', 'aged', 1, 1, NOW() - INTERVAL 8 DAY)");
  await addJobs("'parked'", 'DEAD_LETTER', old);
  await shop.database.query(
    `UPDATE jobs SET kind = 'parked_event', payload = '{"headers":{"ce_id":"000"}}' WHERE id = 'parked'`,
  );
  // Its dead letter may yet be retried.
  await shop.database.query(`INSERT INTO inbox VALUES ('00', 'aged', 1, 1, ${old})`);
  const oldId = `CONCAT('${firstIdAt(Date.now() - 30 * 86_400_000)}', n)`;
  await shop.database.query(`INSERT INTO inbox SELECT ${oldId}, 'aged', 1, 1, ${old} FROM ${numbers}`);

  const product = await shop.addProduct({ stock: 100_000 });
  const buyers = keepDoing(() => ok(newOrder(shop, product)()));
  await buyers.more(10);
  purger.get(Retention).wake();
  await expectCount(shop, "inbox WHERE consumer = 'aged'", 2);
  await expectCount(shop, "jobs WHERE kind = 'aged'", 5);
  const { total } = await buyers.stop();

  expect((await purger.jobs("kind = 'aged'")).map(({ id }) => id)).toEqual([...kept, 'recent']);
  await shop.database.query("DELETE FROM jobs WHERE kind = 'aged' OR id = 'parked'");
  await expectSold(shop, product, total);
});

test('auto-increment ids that start above 2^53 stay exact in the stock ledger and the outbox', async () => {
  const start = 2n ** 53n + 1n;
  for (const table of ['stock_movements', 'outbox'])
    await shop.database.query(`ALTER TABLE ${table} AUTO_INCREMENT = ${start}`);
  const product = await shop.addProduct();
  for (const _ of range(4)) await ok(newOrder(shop, product)());

  const ids: string[] = [];
  for (let query = '', more = true; more;) {
    const page = await ok(shop.staff.get(`/v1/admin/products/${product.id}/stock-movements?limit=1${query}`));
    ids.unshift(...page.items.map(({ id }) => id));
    [query, more] = [`&cursor=${page.nextCursor}`, Boolean(page.nextCursor)];
  }
  expect(ids).toEqual(range(5).map((n) => String(start + BigInt(n))));
  await expectSold(shop, product, 4);
});
