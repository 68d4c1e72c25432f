import { randomUUID } from 'node:crypto';
import { ok, type Client } from './client.js';
import type { Shop } from './shop.js';

/**
 * Gives a customer one of everything, and resolves to the ids by the name that precedes them in a path. `personal`
 * supplies each piece of text that is, or may hold, a personal detail. The claim is left open.
 */
export async function acquireBelongings(shop: Shop, customer: Client, personal = (field: string) => field) {
  const { staff } = shop;
  const address = (kind: string) =>
    Object.fromEntries(
      ['name', 'phone', 'line1', 'line2', 'city', 'region', 'postalCode'].map((field) => [
        field,
        personal(`${kind} ${field}`),
      ]),
    );

  const product = await shop.addProduct({ stock: 100_000 });
  await ok(customer.put(`/v1/products/${product.id}/like`));

  const terms = { name: 'Welcome', quantity: 100, discount: { type: 'fixed', amount: 1000 } };
  const campaign = await ok(staff.post('/v1/admin/coupon-campaigns', terms));
  const request = await ok(customer.post(`/v1/coupon-campaigns/${campaign.id}/requests`));
  await shop.idle();
  const { couponId } = await ok(customer.get(`/v1/coupon-requests/${request.id}`));

  const units = (quantity: number) => [{ productId: product.id, quantity }];
  const order = await ok(
    customer.post('/v1/orders', { items: units(5), couponId, shippingAddress: address('home') }),
  );
  const path = `/v1/orders/${order.id}`;
  await ok(customer.post(`${path}/payment`, { paymentKey: randomUUID() }));
  await ok(customer.post(`${path}/cancel`, { items: units(1), reason: personal('cancellation') }));
  const tracking = { carrier: 'Post', trackingNumber: '1' };
  const shipment = await ok(staff.post(`/v1/admin/orders/${order.id}/shipments`, tracking));
  await ok(staff.post(`/v1/admin/shipments/${shipment.id}/deliver`));
  const claim = await ok(
    customer.post(`${path}/claims`, {
      type: 'return',
      items: units(1),
      reason: personal('claim'),
      pickup: { address: address('pickup') },
    }),
  );
  await shop.idle();

  await ok(customer.post(`/v1/chat/rooms/${order.id}/messages`, { text: personal('message') }));
  await ok(staff.post(`/v1/chat/rooms/${order.id}/messages`, { text: personal('reply') }));
  const review = await ok(
    customer.post(`/v1/products/${product.id}/reviews`, { rating: 5, text: personal('review') }),
  );
  const comment = await ok(customer.post(`/v1/reviews/${review.id}/comments`, { text: personal('comment') }));
  await ok(staff.post(`/v1/reviews/${review.id}/comments`, { text: personal('comment by staff') }));
  await shop.idle();
  const [notice] = (await ok(customer.get('/v1/me/notifications'))).items;

  return {
    products: product.id,
    'coupon-campaigns': campaign.id,
    'coupon-requests': request.id,
    orders: order.id,
    shipments: shipment.id,
    claims: claim.id,
    rooms: order.id,
    reviews: review.id,
    'review-comments': comment.id,
    notifications: notice.id,
    customers: customer.id,
  } as Record<string, string>;
}
