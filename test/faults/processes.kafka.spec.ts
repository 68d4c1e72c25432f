import { connect } from 'node:net';
import { eventually, ok, Shop } from '../support/index.js';
import { expectCount, expectEffects, Rig } from '../support/rig.js';
import { expectSold, keepDoing, newOrder } from '../support/traffic.js';

const RELAY_LEASE_MS = 8000;

let shop: Shop;
let rig: Rig;

beforeAll(async () => {
  shop = await Shop.prepare({ RELAY_LEASE_MS });
  rig = await Rig.beside(shop, { roles: ['consumers'] });
});

afterEach(() => Promise.all(shop.instances.map((instance) => instance.kill())));

afterAll(async () => {
  await rig.stop();
  await shop.close();
});

const addRole = (roles: string) => shop.addInstance({}, { roles });

/** Waits until the live relays hold these numbers of lanes. */
function expectLanes(shares: number[]) {
  return eventually(async () => {
    const rows = await shop.database.query(
      `SELECT COUNT(*) AS lanes FROM relay_lanes JOIN relay_leases ON id = owner
       WHERE expires_at > NOW(3) GROUP BY owner ORDER BY lanes`,
    );
    expect(rows.map(({ lanes }) => lanes)).toEqual(shares);
  });
}

test('of three relays one is killed and one frozen past its lease: the third takes over, and order holds', async () => {
  const [killed, frozen, survivor] = await Promise.all(['relay', 'relay', 'relay'].map(addRole));
  await expectLanes([5, 5, 6]);
  const writers = keepDoing((loop, n) => rig.publish([{ key: `key-${loop}`, n }]), {
    loops: 24,
    pauseMs: 200,
  });
  await writers.more(100);

  frozen.freeze();
  await killed.kill();
  // Their leases end early enough to leave the survivor two of its renewals, a fifth of a lease apart.
  expect(
    await rig.count(
      `relay_leases WHERE expires_at > NOW(3) + INTERVAL ${RELAY_LEASE_MS * 0.6} * 1000 MICROSECOND`,
    ),
  ).toBe(0);
  await expectLanes([16]);
  await writers.more(50);

  frozen.thaw();
  await expectLanes([8, 8]);
  await writers.more(50);
  const { counts } = await writers.stop();
  for (const [loop, count] of counts.entries()) await expectEffects(rig, `key-${loop}`, count);
  await expectCount(shop, 'outbox', 0);
  expect(await Promise.all([frozen.stop(), survivor.stop()])).toEqual([0, 0]);
}, 150_000);

test('each role does only its own work, and four processes together finish an order', async () => {
  await addRole('api');
  const product = await shop.addProduct();
  const customer = shop.customer();
  const order = await ok(customer.post('/v1/orders', { items: [{ productId: product.id, quantity: 1 }] }));
  await ok(customer.post(`/v1/orders/${order.id}/payment`, { paymentKey: 'approved' }));
  await ok(customer.post(`/v1/orders/${order.id}/cancel`, {}));
  const pipeline = () => ok(shop.staff.get('/v1/admin/pipeline'));
  const refunded = async () => (await ok(customer.get(`/v1/orders/${order.id}`))).refundedTotal;
  expect((await pipeline()).outboxPending).toBeGreaterThan(0);

  await addRole('relay');
  await expectCount(shop, 'outbox', 0);
  await eventually(async () => expect((await pipeline()).consumerLag).toBeGreaterThan(0));

  await addRole('consumers');
  await eventually(async () => expect(await pipeline()).toMatchObject({ consumerLag: 0 }));
  expect(await refunded()).toBe(0);

  await addRole('jobs');
  await shop.idle();
  expect(await refunded()).toBe(order.total);
  expect(await ok(shop.staff.get('/v1/admin/audit'))).toMatchObject({ ok: true });
  expect(await Promise.all(shop.instances.map((instance) => instance.stop()))).toEqual([0, 0, 0, 0]);
}, 150_000);

test('on SIGTERM under load, accepted requests finish, leases are released and the exit code is 0', async () => {
  const instance = await shop.addInstance();
  const product = await shop.addProduct({ stock: 100_000 });
  // Browsers and load balancers open connections that they may never use.
  connect(Number(new URL(instance.url).port), '127.0.0.1').resume();
  const statuses: unknown[] = [];
  const buyers = keepDoing(async () => statuses.push((await newOrder(shop, product)()).status), {
    loops: 16,
  });
  await buyers.more(100);

  // With the product's row locked, the signal is sure to find requests in flight.
  const holder = await shop.database.pool.getConnection();
  await holder.query('BEGIN');
  await holder.query('SELECT 1 FROM products WHERE id = ? FOR UPDATE', [product.id]);
  await expectCount(
    shop,
    "information_schema.processlist WHERE db = DATABASE() AND time > 0 AND info LIKE '%FROM products%FOR UPDATE'",
    1,
  );
  const { anonymous } = shop;
  const [stopped, exited] = [buyers.stop(), instance.stop()];
  await eventually(async () =>
    expect(await anonymous.get('/health/live').catch(() => 'closed')).toBe('closed'),
  );
  await holder.query('COMMIT');
  holder.release();

  const { total } = await stopped;
  expect(statuses).toEqual(Array(total).fill(201));
  expect(await exited).toBe(0);
  expect(await rig.count('relay_lanes WHERE owner IS NOT NULL')).toBe(0);
  expect(await rig.count("jobs WHERE state = 'PROCESSING'")).toBe(0);

  await shop.addInstance();
  await expectSold(shop, product, total);
}, 150_000);
