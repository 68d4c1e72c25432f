import { ok, type Client } from '../client.js';
import { eventually } from '../eventually.js';
import type { Shop } from '../shop.js';

/** A new customer's unpaid order for three units of 10,000, and what can be done with it. */
export async function checkout(shop: Shop, product?: { id: string }) {
  const { id: productId } = product ?? (await shop.addProduct());
  const customer = shop.customer();
  const { id } = await ok(customer.post('/v1/orders', { items: [{ productId, quantity: 3 }] }));
  const path = `/v1/orders/${id}`;
  const read = (from: Client = customer.on(shop)) => ok(from.get(path));

  return {
    id,
    path,
    customer,
    read,
    session: () => customer.on(shop).post(`${path}/payment-session`),
    pay: (paymentKey: string, at: { url: string } = shop) =>
      customer.on(at).post(`${path}/payment`, { paymentKey }),
    cancel: (quantity?: number) =>
      customer.on(shop).post(`${path}/cancel`, quantity ? { items: [{ productId, quantity }] } : {}),
    payments: async () => (await ok(shop.staff.get(`/v1/admin/orders/${id}/payments`))).items,
    steps: async () => (await ok(customer.on(shop).get(`${path}/timeline`))).items.map(({ type }) => type),
    becomes: (expected: object) => eventually(async () => expect(await read()).toMatchObject(expected)),
  };
}

export type Checkout = Awaited<ReturnType<typeof checkout>>;

export async function expectBalancedBooks(shop: Shop) {
  await shop.idle();
  expect(await ok(shop.staff.get('/v1/admin/audit'))).toMatchObject({ ok: true, violations: [] });
}
