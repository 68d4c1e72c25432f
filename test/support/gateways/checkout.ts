import { ok } from '../client.js';
import { eventually } from '../eventually.js';
import type { Shop } from '../shop.js';
import type { GatewayUnderTest } from './fake-gateway.js';

/** A new customer's unpaid order for three units, by default of 10,000 each, and what can be done with it. */
export async function checkout(shop: Shop, gateway: GatewayUnderTest, product?: { id: string }) {
  const { id: productId } = product ?? (await shop.addProduct());
  const customer = shop.customer();
  const { id } = await ok(customer.post('/v1/orders', { items: [{ productId, quantity: 3 }] }));
  const path = `/v1/orders/${id}`;

  const order = {
    id,
    path,
    customer,
    read: () => ok(customer.on(shop).get(path)),
    session: () => customer.on(shop).post(`${path}/payment-session`),
    /** Goes through the widget, and resolves to the key that it gives. */
    authorise: async (how?: 'declined' | 'answer lost') => gateway.authorise(await ok(order.session()), how),
    pay: (paymentKey: unknown, at: { url: string } = shop) =>
      customer.on(at).post(`${path}/payment`, { paymentKey }),
    cancel: (quantity?: number) =>
      customer.on(shop).post(`${path}/cancel`, quantity ? { items: [{ productId, quantity }] } : {}),
    payments: async () => (await ok(shop.staff.get(`/v1/admin/orders/${id}/payments`))).items,
    steps: async () => (await ok(customer.on(shop).get(`${path}/timeline`))).items.map(({ type }) => type),
    becomes: (expected: object) => eventually(async () => expect(await order.read()).toMatchObject(expected)),
  };
  return order;
}

export async function paidCheckout(shop: Shop, gateway: GatewayUnderTest, product?: { id: string }) {
  const order = await checkout(shop, gateway, product);
  const key = await order.authorise();
  await ok(order.pay(key));
  await order.becomes({ status: 'paid' });
  return { ...order, key };
}

/** Resolves to the job of the order's only refund, once that is a dead letter. */
export function deadRefund(shop: Shop, order: { payments(): Promise<any[]> }) {
  return eventually(async () => {
    const [{ refunds }] = await order.payments();
    const job = await ok(shop.staff.get(`/v1/admin/failures/${refunds[0].jobId}`));
    expect(job.state).toBe('DEAD_LETTER');
    return job;
  });
}

/** Ends the wait that follows a refusal, once the order's only refund has begun it. */
export async function skipPause(
  shop: Shop,
  order: { payments(): Promise<any[]> },
  meanwhile?: () => unknown,
) {
  const [{ id, jobId }] = (await order.payments())[0].refunds;
  await eventually(async () => {
    const paused =
      "SELECT 1 FROM jobs WHERE id = ? AND state = 'PENDING' AND due_at > NOW() + INTERVAL 2 SECOND";
    expect(await shop.database.query(paused, [jobId])).toHaveLength(1);
  });
  meanwhile?.();
  await shop.database.query(
    `UPDATE refunds JOIN jobs ON jobs.id = job_id
     SET refused_at = refused_at - INTERVAL 1 HOUR, due_at = NOW(3) WHERE refunds.id = ?`,
    [id],
  );
}

export async function expectBalancedBooks(shop: Shop) {
  await shop.idle();
  expect(await ok(shop.staff.get('/v1/admin/audit'))).toMatchObject({ ok: true, violations: [] });
}
