import { randomUUID } from 'node:crypto';
import { checkout, expectBalancedBooks } from '../support/gateways/checkout.js';
import { ok, Shop } from '../support/index.js';

let shop: Shop;
beforeAll(async () => {
  shop = await Shop.open();
});
afterAll(() => shop.close());

test('pays, loses an answer, and refunds', async () => {
  const order = await checkout(shop);
  expect(await order.pay('decline')).toMatchObject({ status: 402, body: { code: 'payment_declined' } });
  expect(await order.pay(randomUUID())).toMatchObject({ status: 200, body: { status: 'paid' } });
  await ok(order.cancel());
  await order.becomes({ refundedTotal: 30_000 });
  const other = await checkout(shop);
  expect((await other.pay('timeout')).status).toBe(202);
  await other.becomes({ status: 'paid' });
  await expectBalancedBooks(shop);
});
