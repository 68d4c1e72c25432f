import { randomUUID } from 'node:crypto';
import { checkout, expectBalancedBooks, paidCheckout } from '../support/gateways/checkout.js';
import { gatewayContract } from '../support/gateways/gateway-contract.js';
import { sandboxOf } from '../support/gateways/sandbox.js';
import { ok, Shop } from '../support/index.js';

let shop: Shop;
const sandbox = sandboxOf(() => shop);

beforeAll(async () => {
  shop = await Shop.open({ PAYMENT_ATTEMPTS_MAX: 4, PAYMENT_TIMEOUT_MS: 60_000 });
});
afterAll(() => shop.close());

describe('the sandbox', () => {
  gatewayContract(() => shop, sandbox);

  test('approves any key, for one order', async () => {
    const [order, other] = [await checkout(shop, sandbox), await checkout(shop, sandbox)];
    const key = randomUUID();
    expect((await order.pay(key)).status).toBe(200);
    expect(await other.pay(key)).toMatchObject({ status: 409, body: { code: 'payment_mismatch' } });
  });
});

test('a payment that is answered in time costs no job', async () => {
  const order = await paidCheckout(shop, sandbox);
  const [{ id }] = await order.payments();
  expect(await shop.database.query('SELECT id FROM jobs WHERE id LIKE ?', [`${id}%`])).toEqual([]);
  expect(await shop.database.query('SELECT overdue_at FROM payments WHERE id = ?', [id])).toEqual([
    { overdue_at: null },
  ]);
});

test('an order has a limited number of attempts, and a repeat uses none', async () => {
  const order = await checkout(shop, sandbox);
  for (const n of [1, 2, 2, 3, 4, 4]) expect((await order.pay(`decline-${n}`)).status).toBe(402);
  expect(await order.pay(randomUUID())).toMatchObject({
    status: 409,
    body: { code: 'too_many_payment_attempts', orderStatus: 'pending_payment' },
  });
});

test.each([[undefined], [''], [7], ['two words'], ['..'], ['키'], ['k'.repeat(201)]])(
  'a malformed key is named, and recorded nowhere (%#)',
  async (key) => {
    const order = await checkout(shop, sandbox);
    expect(await order.pay(key)).toMatchObject({ status: 400, body: { errors: [{ field: 'paymentKey' }] } });
    expect(await order.payments()).toEqual([]);
  },
);

test("only an order's customer can pay it, and only staff see its payments", async () => {
  const order = await checkout(shop, sandbox);
  const stranger = shop.customer();
  expect((await stranger.post(`${order.path}/payment`, { paymentKey: 'k' })).status).toBe(404);
  expect((await stranger.post(`${order.path}/payment-session`)).status).toBe(404);
  expect((await shop.anonymous.post(`${order.path}/payment`, { paymentKey: 'k' })).status).toBe(401);
  expect((await stranger.get(`/v1/admin/orders/${order.id}/payments`)).status).toBe(403);
  expect((await shop.staff.get('/v1/admin/orders/none/payments')).status).toBe(404);
});

describe('the audit', () => {
  test('finds the books in balance', () => expectBalancedBooks(shop));

  test.each([
    ['refunds_within_payment', 'refunds', 'amount', 40_000],
    ['refunds_match_orders', 'refunds', 'amount', 9_999],
    ['orders_match_payments', 'payments', 'amount', 29_999],
    ['payment_key_counts_once', 'payments', 'payment_key', 'twin'],
    ['open_money_is_followed', 'refunds', 'status', 'pending'],
    ['open_money_is_followed', 'payments', 'status', 'unknown'],
    ['sandbox_agrees', 'sandbox_charges', 'refunded', 20_000],
    ['sandbox_agrees', 'payments', 'status', 'declined'],
  ])('reports %s when %s.%s is wrong', async (invariant, table, column, wrong) => {
    if (wrong === 'twin') await ok((await checkout(shop, sandbox)).pay('twin'));
    const order = await paidCheckout(shop, sandbox);
    await ok(order.cancel(1));
    await shop.idle();
    const { database } = shop;
    const [{ was }] = await database.query('SELECT ?? AS was FROM ?? WHERE order_id = ?', [
      column,
      table,
      order.id,
    ]);
    const set = (value: unknown) =>
      database.query('UPDATE ?? SET ?? = ? WHERE order_id = ?', [table, column, value, order.id]);

    await set(wrong);
    const audit = await ok(shop.staff.get('/v1/admin/audit'));
    await set(was);
    expect(JSON.stringify(audit.violations)).toContain(invariant);
  });
});
