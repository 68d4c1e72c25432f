import { checkout, expectBalancedBooks, paidCheckout } from '../support/gateways/checkout.js';
import { gate } from '../support/gateways/fake-gateway.js';
import { FakeToss } from '../support/gateways/fake-toss.js';
import { eventually, ok, Shop } from '../support/index.js';

const toss = new FakeToss();
let shop: Shop;

// The gateway's timeout is its long default, so no call ends by itself. Tests move stored times instead of waiting.
beforeAll(async () => {
  await toss.start();
  shop = await Shop.open({
    PAYMENT_GATEWAY: 'toss',
    ...toss.settings,
    REFUNDS_PER_SECOND: 1000,
    KAFKA_SESSION_TIMEOUT_MS: 6000,
  });
  await shop.addInstance({}, { roles: 'api,jobs' });
});

afterAll(async () => {
  await shop.close();
  toss.stop();
});

/** An order whose payment is held on the way `before` the gateway charges, or `after` it. */
async function payingCheckout(
  when: 'before' | 'after',
  { product, dropped }: { product?: { id: string }; dropped?: boolean } = {},
) {
  const order = await checkout(shop, toss, product);
  const key = await order.authorise();
  const held = gate();
  toss.spoil('charge', key, { [when]: held.wait, dropped });
  const answer = order.pay(key).catch((error: Error) => error);
  await held.reached;
  return { ...order, key, answer, letThrough: held.open };
}

test('an approval that arrives after the hold expired and the stock was sold is refunded once', async () => {
  const product = await shop.addProduct({ stock: 3 });
  const late = await payingCheckout('after', { product });
  await shop.database.query('UPDATE orders SET expires_at = ? WHERE id = ?', [new Date(), late.id]);
  await late.becomes({ status: 'expired' });
  await paidCheckout(shop, toss, product);
  late.letThrough();

  const refunded = { status: 409, body: { code: 'payment_refunded', orderStatus: 'expired' } };
  expect(await late.answer).toMatchObject(refunded);
  expect(await late.pay(late.key)).toMatchObject(refunded);
  await late.becomes({ status: 'expired', refundedTotal: 30_000 });
  expect(toss.books(late.key)).toEqual({ charged: 30_000, refunds: [30_000] });
  expect(await shop.stockOf(product)).toBe(0);
});

test('an approval for a cancelled order that is heard twice is refunded once', async () => {
  const order = await payingCheckout('after');
  await ok(order.cancel());
  expect((await toss.notify(shop.instances[1], order.key)).status).toBe(200);
  order.letThrough();

  expect(await order.answer).toMatchObject({ status: 409, body: { code: 'payment_refunded' } });
  await order.becomes({ refunds: [{ amount: 30_000, status: 'succeeded' }] });
});

test('units cancelled while the payment is on its way are refunded out of it', async () => {
  const order = await payingCheckout('before');
  await ok(order.cancel(1));
  order.letThrough();

  expect(await order.answer).toMatchObject({ status: 200, body: { status: 'paid' } });
  await order.becomes({ refundedTotal: 10_000 });
  expect(toss.books(order.key)).toEqual({ charged: 30_000, refunds: [10_000] });
});

test('a repeat on another instance calls nobody, and a second key waits for the first', async () => {
  const order = await checkout(shop, toss);
  const [key, second] = [await order.authorise(), await order.authorise()];
  const held = gate();
  toss.spoil('charge', key, { before: held.wait });
  const answer = order.pay(key);
  await held.reached;

  expect((await order.pay(key, shop.instances[1])).status).toBe(202);
  expect(await order.pay(second, shop.instances[1])).toMatchObject({
    status: 409,
    body: { code: 'payment_in_progress', orderStatus: 'pending_payment' },
  });
  held.open();
  expect((await answer).status).toBe(200);
  expect([toss.callsTo('charge', key).length, toss.callsTo('charge', second).length]).toEqual([1, 0]);
});

test('a buyer who gives up on a silent gateway may pay again, and gets the first charge back', async () => {
  const order = await payingCheckout('after');
  await shop.database.query(
    'UPDATE payments SET started_at = started_at - INTERVAL 2 MINUTE WHERE order_id = ?',
    [order.id],
  );
  const second = await order.authorise();
  expect((await order.pay(second)).status).toBe(200);
  order.letThrough();

  await order.becomes({ status: 'paid', refundedTotal: 30_000 });
  expect(toss.books(order.key)).toEqual({ charged: 30_000, refunds: [30_000] });
  expect(toss.books(second)).toEqual({ charged: 30_000, refunds: [] });
  expect(await order.payments()).toMatchObject([{ kept: false }, { kept: true }]);
});

test('cancels that race payments leave no money and no stock behind', async () => {
  const product = await shop.addProduct({ stock: 90 });
  const races = Array.from({ length: 30 }, async (_, index) => {
    const order = await checkout(shop, toss, product);
    const key = await order.authorise();
    const heard = gate();
    heard.open();
    toss.spoil('charge', key, { before: heard.wait });
    const paying = order.pay(key, shop.instances[1]);
    // Half of the cancels set off with the payment, and half as the gateway hears of it.
    if (index % 2) await heard.reached;
    await Promise.all([ok(order.cancel()), paying]);
    return { ...order, key };
  });
  const orders = await Promise.all(races);
  await expectBalancedBooks(shop);

  for (const order of orders) {
    const { charged, refunds } = toss.books(order.key);
    expect(refunds).toEqual(charged ? [charged] : []);
    expect(await order.read()).toMatchObject({ status: 'cancelled', refundedTotal: charged });
  }
  expect(await shop.stockOf(product)).toBe(90);
});

test('confirmations and webhooks on two instances make one event and one notice', async () => {
  const product = await shop.addProduct();
  const order = await payingCheckout('after', { product });
  const webhooks = shop.instances.map((instance) => toss.notify(instance, order.key));
  order.letThrough();
  await Promise.all([order.answer, ...webhooks]);
  await shop.idle();

  expect(await order.steps()).toEqual(['placed', 'paid']);
  expect(await ok(shop.staff.get(`/v1/admin/stats/products/${product.id}`))).toMatchObject({
    revenue: 30_000,
  });
  const { items } = await ok(order.customer.get('/v1/me/notifications'));
  expect(items.filter(({ type }) => type === 'order_paid')).toHaveLength(1);
});

test('staff can stop the questions about a payment that the gateway never answers for', async () => {
  const order = await checkout(shop, toss);
  const key = await order.authorise();
  toss.spoil('charge', key, ...Array.from({ length: 100 }, () => ({ dropped: true })));
  expect((await order.pay(key)).status).toBe(202);

  const [{ id }] = await order.payments();
  await eventually(() =>
    ok(shop.staff.post(`/v1/admin/failures/${id}-1/discard`, { reason: 'Not in the dashboard' })),
  );
  expect(await order.payments()).toMatchObject([{ status: 'declined', gatewayCode: 'discarded' }]);
  expect((await order.pay(await order.authorise())).status).toBe(200);
});

test('after kill -9 in the middle of calls, each charge and refund ends up made once', async () => {
  const refunding = await paidCheckout(shop, toss);
  const refund = gate();
  toss.spoil('refund', refunding.key, { after: refund.wait });
  await ok(refunding.cancel(1));
  await refund.reached;
  const charged = await payingCheckout('after');
  const unsent = await payingCheckout('before', { dropped: true });
  const ended = await payingCheckout('after');
  await ok(ended.cancel());

  await Promise.all(shop.instances.map((instance) => instance.kill()));
  await shop.database.query('UPDATE payments SET overdue_at = NOW(3) WHERE overdue_at IS NOT NULL');
  await shop.database.query("UPDATE jobs SET due_at = NOW(3) WHERE state = 'PROCESSING'");
  await shop.addInstance();

  await Promise.all([charged, unsent].map((order) => order.becomes({ status: 'paid' })));
  await ended.becomes({ status: 'cancelled', refundedTotal: 30_000 });
  await refunding.becomes({ refundedTotal: 10_000 });
  expect([charged, unsent, ended, refunding].map(({ key }) => toss.books(key))).toEqual([
    { charged: 30_000, refunds: [] },
    { charged: 30_000, refunds: [] },
    { charged: 30_000, refunds: [30_000] },
    { charged: 30_000, refunds: [10_000] },
  ]);
  expect(await ok(shop.staff.get('/v1/admin/audit'))).toMatchObject({ ok: true });
});
