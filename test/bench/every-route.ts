import { randomUUID } from 'node:crypto';
import { Client, ok, type Shop } from '../support/index.js';
import type { startHistory } from './big-shop.js';

export type History = Awaited<ReturnType<typeof startHistory>>;

/** Makes one call and times it. Each `{…}` in the route takes the next of `ids`. */
export type Visit = (client: Client, route: string, ids?: string[], body?: unknown) => Promise<any>;

const DAY_MS = 86_400_000;

/** Every route that only reads, with the filters that could make it scan. */
export async function readEverything(shop: Shop, history: History, visit: Visit) {
  const { staff, anonymous } = shop;
  const { customer, product, bestSeller, order, claim, review, campaign } = history;
  const yesterday = new Date(Date.now() - DAY_MS).toISOString();
  const read = async (client: Client, id: string | undefined, ...paths: string[]) => {
    for (const path of paths) await visit(client, `GET ${path}`, id ? [id] : []);
  };
  const under = (base: string, ...ends: string[]) => ends.map((end) => base + end);

  await read(anonymous, undefined, '/health/live', '/health/ready', '/v1/shop');
  await read(anonymous, undefined, ...under('/v1/rankings/', 'best-sellers', 'most-liked'), '/v1/products');
  // A new search each time, since the public's are cached.
  await read(anonymous, randomUUID(), '/v1/products?q={nothing}');
  await read(anonymous, product.id, ...under('/v1/products/{id}', '', '/reviews'));
  await read(anonymous, review.id, '/v1/reviews/{id}/comments');
  await read(anonymous, campaign.id, '/v1/coupon-campaigns/{id}');

  await read(customer, undefined, '/v1/orders', '/v1/claims', '/v1/chat/rooms');
  await read(customer, undefined, ...under('/v1/me', '', '/likes', '/coupons', '/reviews'));
  await read(customer, undefined, ...under('/v1/me/notifications', '', '/unread', '?unread=true'));
  await read(
    customer,
    order.id,
    ...under('/v1/orders/{id}', '', '/timeline', '/shipments', '/claims', '/claimable'),
  );
  await read(customer, order.id, ...under('/v1/chat/rooms/{id}', '', '/messages'));
  await read(customer, claim.id, '/v1/claims/{id}');

  const admin = (id: string | undefined, base: string, ...ends: string[]) =>
    read(staff, id, ...under(`/v1/admin/${base}`, ...ends));
  await read(staff, undefined, '/metrics');
  await admin(undefined, '', 'pipeline', 'failures', 'failures/actions', 'coupon-campaigns', 'bulk-notices');
  await admin(undefined, '', 'webhook-event-types', 'webhook-endpoints', 'chat/inbox', 'chat/inbox?show=all');
  await admin(undefined, 'products', '', '?archived=true', '?q=trail');
  await admin(product.sku, 'products', '?q={sku}');
  await admin(bestSeller.id, 'products/{id}', '', '/stock-movements');
  await admin(undefined, 'customers', '', '?email=nobody@example.com');
  await admin(customer.id, '', 'customers/{id}', 'orders?customerId={id}', 'notifications?customerId={id}');
  await admin(undefined, 'orders', '', '?status=paid', '?status=expired', '?status=pending_payment');
  // The past of 100,000 orders is shorter than a day, and an empty page would be no comparison.
  await admin(new Date(Date.now() - DAY_MS / 24).toISOString(), 'orders', '?to={anHourAgo}');
  await admin(product.id, '', 'orders?productId={quiet}', 'reviews?productId={id}');
  await admin(bestSeller.id, '', 'orders?productId={bestSeller}', 'stats/products/{id}');
  await admin(order.id, 'orders/{id}', '', '/timeline', '/payments', '/shipments', '/claims');
  await admin(undefined, 'claims', '', '?status=open', '?type=exchange');
  await admin(claim.id, '', 'claims/{id}');
  await admin(campaign.id, '', 'coupon-campaigns/{id}');
  await admin(
    undefined,
    '',
    'reviews',
    'reviews?hidden=true',
    'review-comments',
    'review-comments?hidden=true',
  );
  await admin(
    undefined,
    'notifications',
    '',
    '/setup',
    '?status=failed',
    '?type=order_paid',
    '?type=announcement',
  );
  await admin(order.id, 'notifications', '?orderId={id}');
  await admin(undefined, 'stats/', 'shop', 'pulse', 'summary', 'series', 'funnel', 'series.csv', 'top');
  await admin(yesterday, 'stats/', 'summary?from={yesterday}', 'top?from={yesterday}');
}

/** A new customer's whole life in the shop, and all that staff do about it. */
export async function writeEverything(shop: Shop, { bestSeller }: History, visit: Visit, webhookUrl: string) {
  const { staff, anonymous } = shop;
  const admin = (route: string, id?: string, body?: unknown) =>
    visit(staff, route.replace(' ', ' /v1/admin/'), id ? [id] : [], body);

  const login = { email: `${randomUUID()}@example.com`, password: randomUUID() };
  await visit(anonymous, 'POST /v1/auth/signup', [], login);
  const { refreshToken: first } = await visit(anonymous, 'POST /v1/auth/login', [], login);
  const { accessToken, refreshToken } = await visit(anonymous, 'POST /v1/auth/refresh', [], {
    refreshToken: first,
  });
  const customer = new Client(shop.url, undefined, accessToken);
  const mine = (route: string, id?: string, body?: unknown) => visit(customer, route, id ? [id] : [], body);
  const { id: customerId } = await mine('PUT /v1/me', undefined, { name: 'Customer' });

  const product = await admin('POST products', undefined, {
    sku: randomUUID(),
    name: 'Cap',
    price: 900,
    stock: 9,
  });
  await admin('PATCH products/{id}', product.id, { price: 1000 });
  await admin('POST products/{id}/stock-adjustments', product.id, { delta: 10, reason: 'Delivery' });
  await mine('PUT /v1/products/{id}/like', product.id);
  await mine('DELETE /v1/products/{id}/like', product.id);

  const terms = { name: 'Welcome', quantity: 1, discount: { type: 'fixed', amount: 100 } };
  const campaign = await admin('POST coupon-campaigns', undefined, terms);
  await mine(
    'GET /v1/coupon-requests/{id}',
    (await mine('POST /v1/coupon-campaigns/{id}/requests', campaign.id)).id,
  );
  await admin('POST coupon-campaigns/{id}/close', campaign.id);

  const items = [{ productId: bestSeller.id, quantity: 1 }];
  const shippingAddress = { name: 'Recipient', line1: '1 Sample Road' };
  const cart = { items: [{ productId: bestSeller.id, quantity: 6 }], shippingAddress };
  await mine('POST /v1/orders/quote', undefined, cart);
  const { id } = await mine('POST /v1/orders', undefined, cart);
  await mine('POST /v1/orders/{id}/payment-session', id, {});
  await mine('POST /v1/orders/{id}/payment', id, { paymentKey: id });
  await mine('POST /v1/orders/{id}/cancel', id, { items });
  await admin('POST orders/{id}/cancel', id, { items });
  const tracking = { carrier: 'Post', trackingNumber: id };
  await admin('POST shipments/{id}/deliver', (await admin('POST orders/{id}/shipments', id, tracking)).id);

  const claim = async (type: string) =>
    (await mine('POST /v1/orders/{id}/claims', id, { type, items, reason: 'Size', pickup: true })).id;
  await mine('POST /v1/claims/{id}/withdraw', await claim('return'));
  await admin('POST claims/{id}/reject', await claim('return'), {});
  const exchange = await claim('exchange');
  await admin('POST claims/{id}/approve', exchange);
  await admin('POST claims/{id}/book-pickup', exchange, { carrier: 'Post' });
  await admin('POST claims/{id}/receive', exchange, { restock: true });
  await admin('POST claims/{id}/ship-replacement', exchange, { ...tracking, trackingNumber: exchange });

  const review = await mine('POST /v1/products/{id}/reviews', bestSeller.id, { rating: 5, text: 'Fits.' });
  await mine('PATCH /v1/reviews/{id}', review.id, { rating: 4 });
  const comment = await mine('POST /v1/reviews/{id}/comments', review.id, { text: 'Still does.' });
  await admin('PATCH review-comments/{id}', comment.id, { hidden: false });
  await admin('PATCH reviews/{id}', review.id, { hidden: false });
  await mine('DELETE /v1/review-comments/{id}', comment.id);
  await mine('DELETE /v1/reviews/{id}', review.id);

  const endpoint = await admin('POST webhook-endpoints', undefined, {
    url: webhookUrl,
    eventTypes: ['order.paid'],
  });
  const delivery = await admin('POST webhook-endpoints/{id}/test', endpoint.id);
  const bulk = await admin('POST bulk-notices', undefined, {
    title: 'Delay',
    text: 'A day.',
    customerIds: [customerId],
  });
  await admin('GET bulk-notices/{id}', bulk.id);
  await admin('POST bulk-notices/{id}/cancel', bulk.id);
  await shop.idle();

  await admin('GET webhook-endpoints/{id}', endpoint.id);
  await admin('GET webhook-endpoints/{id}/deliveries', endpoint.id);
  await admin('GET webhook-deliveries/{id}', delivery.id);
  await admin('POST webhook-deliveries/{id}/replay', delivery.id);
  await admin('POST webhook-endpoints/{id}/replay', endpoint.id, {});
  await admin('POST webhook-endpoints/{id}/rotate-secret', endpoint.id, {});
  await admin('PATCH webhook-endpoints/{id}', endpoint.id, { enabled: false });
  await admin('DELETE webhook-endpoints/{id}', endpoint.id);
  await admin('POST failures/retry-due');
  await admin('POST failures/retry', undefined, { filter: { kind: 'parked_event' } });
  await admin('POST failures/discard', undefined, { filter: { kind: 'parked_event' } });

  await mine('POST /v1/chat/rooms/{id}/messages', id, { text: 'Thank you.' });
  await mine('PUT /v1/chat/rooms/{id}/read', id, {});
  await admin('POST chat/rooms/{id}/dismiss', id, {});
  const [notice] = (await ok(customer.get('/v1/me/notifications'))).items;
  await admin('GET notifications/{id}', notice.id);
  await mine('POST /v1/me/notifications/{id}/read', notice.id);
  await mine('POST /v1/me/notifications/read', undefined, {});

  await visit(anonymous, 'POST /v1/auth/logout', [], { refreshToken });
  await mine('POST /v1/me/password', undefined, {
    currentPassword: login.password,
    newPassword: randomUUID(),
  });
  const [leaving, erased] = [shop.customer(), shop.customer()];
  for (const one of [leaving, erased]) await ok(one.put('/v1/me', { name: 'Customer' }));
  await visit(leaving, 'DELETE /v1/me', [], {});
  await admin('DELETE customers/{id}', erased.id);
}
