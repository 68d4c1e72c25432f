import { expectBalancedBooks, paidCheckout } from '../support/gateways/checkout.js';
import { gate } from '../support/gateways/fake-gateway.js';
import { FakeToss } from '../support/gateways/fake-toss.js';
import { sandboxOf } from '../support/gateways/sandbox.js';
import { eventually, ok, Shop } from '../support/index.js';

// A refund made inside the cancel's transaction holds a connection for as long as the gateway takes. One made just
// after the commit is lost in a crash.

const toss = new FakeToss();
let shop: Shop;
const sandbox = sandboxOf(() => shop);
const times = <T>(count: number, make: () => Promise<T>) => Promise.all(Array.from({ length: count }, make));

beforeAll(async () => {
  await toss.start();
  shop = await Shop.prepare({
    ...toss.settings,
    API_POOL_SIZE: 5,
    JOBS_POOL_SIZE: 1,
    PAYMENT_TIMEOUT_MS: 80_000,
  });
});

afterAll(async () => {
  await shop.close();
  toss.stop();
});

test('kill -9 between the commit and the send loses no refund and no event', async () => {
  // With only the api role, nothing can be sent before the kill.
  const doomed = await shop.addInstance({}, { roles: 'api' });
  const product = await shop.addProduct();
  const orders = await times(20, () => paidCheckout(shop, sandbox, product));
  await Promise.all(orders.map((order) => ok(order.cancel(2))));
  await doomed.kill();
  expect(await shop.database.query('SELECT id FROM sandbox_refunds')).toEqual([]);

  await shop.addInstance({ PAYMENT_GATEWAY: 'toss' });
  await expectBalancedBooks(shop);
  for (const order of orders) {
    expect(await sandbox.books(order.key)).toEqual({ charged: 30_000, refunds: [20_000] });
    expect(await order.steps()).toEqual(['placed', 'paid', 'cancelled', 'refunded']);
  }
  expect(await ok(shop.staff.get(`/v1/admin/stats/products/${product.id}`))).toMatchObject({
    unitsOrdered: 60,
    unitsCancelled: 40,
    revenue: 200_000,
  });
});

test('50 cancels and their reads finish on a pool of 5 while the gateway has answered no refund', async () => {
  if (shop.instances.length === 0) await shop.addInstance({ PAYMENT_GATEWAY: 'toss' });
  const product = await shop.addProduct({ stock: 150 });
  const orders = await times(50, () => paidCheckout(shop, toss, product));
  const slowGateway = gate();
  for (const { key } of orders) toss.spoil('refund', key, { before: slowGateway.wait });

  await Promise.all(orders.map((order) => ok(order.cancel())));
  // All 50 wait at the gateway at once, which they could not if each held the one connection for jobs.
  await eventually(() => expect(orders.flatMap(({ key }) => toss.callsTo('refund', key))).toHaveLength(50));
  for (const read of await Promise.all(orders.map((order) => order.read())))
    expect(read).toMatchObject({ status: 'cancelled', refundedTotal: 0, refunds: [{ status: 'pending' }] });
  expect(await shop.stockOf(product)).toBe(150);

  slowGateway.open();
  await expectBalancedBooks(shop);
  for (const order of orders) {
    expect(toss.books(order.key).refunds).toEqual([30_000]);
    expect(await order.read()).toMatchObject({ refundedTotal: 30_000 });
  }
});
