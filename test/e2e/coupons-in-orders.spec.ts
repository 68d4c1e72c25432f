import { eventually, ok, Shop } from '../support/index.js';

let shop: Shop;
let product;
beforeAll(async () => {
  shop = await Shop.open();
  await shop.addInstance({}, { roles: 'api' });
  product = await shop.addProduct({ price: 10_000, stock: 1000 });
});
afterAll(() => shop.close());

const addCampaign = (terms = {}) =>
  ok(
    shop.staff.post('/v1/admin/coupon-campaigns', {
      name: 'Welcome',
      quantity: 100,
      discount: { type: 'fixed', amount: 3000 },
      ...terms,
    }),
  );

/** A new customer who has won one of the campaign's coupons. */
async function winnerOf(campaign) {
  const customer = shop.customer();
  const { couponId } = await eventually(async () => {
    const request = await ok(customer.post(`/v1/coupon-campaigns/${campaign.id}/requests`));
    expect(request.status).toBe('issued');
    return request;
  });
  const cart = (items = [{ productId: product.id, quantity: 1 }]) => ({ items, couponId });
  const coupon = async () => (await ok(customer.get('/v1/me/coupons'))).items[0];
  const used = async () => (await ok(shop.staff.get(`/v1/admin/coupon-campaigns/${campaign.id}`))).used;
  return { customer, couponId, cart, coupon, used };
}

/** Locks a row until the returned function is called. */
async function hold(table, id) {
  const holder = await shop.database.pool.getConnection();
  await holder.beginTransaction();
  await holder.query(`SELECT id FROM ${table} WHERE id = ? FOR UPDATE`, [id]);
  return () => holder.destroy();
}

const winner = async (terms = {}) => winnerOf(await addCampaign(terms));
const refusal = (reason) => ({ status: 409, body: { code: 'coupon_unavailable', reason } });

test('a quote shows the discount and uses nothing, and the order then uses the coupon', async () => {
  const { customer, cart, coupon, used } = await winner();
  const totals = { subtotal: 10_000, discount: 3000, total: 7000 };
  expect(await ok(customer.post('/v1/orders/quote', cart()))).toMatchObject(totals);
  expect(await coupon()).toMatchObject({ status: 'available', orderId: null });

  const order = await ok(customer.post('/v1/orders', cart(), { key: 'once' }));
  expect(order).toMatchObject(totals);
  expect(await ok(customer.post('/v1/orders', cart(), { key: 'once' }))).toMatchObject({ id: order.id });
  expect(await coupon()).toMatchObject({ status: 'used', orderId: order.id });
  expect(await used()).toBe(1);
});

test('a percentage stops at its cap', async () => {
  const { customer, cart } = await winner({ discount: { type: 'percent', percent: 15, maxAmount: 4000 } });
  const discountOn = async (quantity) =>
    (await ok(customer.post('/v1/orders/quote', cart([{ productId: product.id, quantity }])))).discount;
  expect([await discountOn(2), await discountOn(3)]).toEqual([3000, 4000]);
});

test.each(['/v1/orders/quote', '/v1/orders'])('%s gives each refusal its own reason', async (path) => {
  const { customer, couponId, cart } = await winner({ minSubtotal: 20_000 });
  const enough = cart([{ productId: product.id, quantity: 2 }]);
  const stock = await shop.stockOf(product);

  const unknown = await customer.post(path, { ...enough, couponId: 'none' });
  expect(unknown).toMatchObject(refusal('unknown'));
  expect((await shop.customer().post(path, enough)).body).toEqual(unknown.body);
  expect(await customer.post(path, cart())).toMatchObject(refusal('below_minimum'));
  expect(await shop.stockOf(product)).toBe(stock);

  const order = await ok(customer.post('/v1/orders', enough));
  expect(await customer.post(path, enough)).toMatchObject(refusal('used'));

  await shop.database.query('UPDATE coupons SET expires_at = ? WHERE id = ?', [new Date(), couponId]);
  await ok(customer.post(`/v1/orders/${order.id}/cancel`));
  expect(await customer.post(path, enough)).toMatchObject(refusal('expired'));
});

test('an order that is refused for another cause leaves the coupon available', async () => {
  const { customer, cart, coupon } = await winner();
  const scarce = await shop.addProduct({ stock: 1 });
  const answer = await customer.post('/v1/orders', cart([{ productId: scarce.id, quantity: 2 }]));
  expect(answer.body.code).toBe('out_of_stock');
  expect((await coupon()).status).toBe('available');
});

test('of ten orders racing for one coupon on two instances, one gets it', async () => {
  // Free orders of a product each share no hold and no stock, so only the coupon's lock stands between them.
  const { customer, couponId, cart, used } = await winner({ discount: { type: 'percent', percent: 100 } });
  const products = await Promise.all(Array.from({ length: 10 }, () => shop.addProduct()));

  const release = await hold('coupons', couponId);
  const racing = products.map(({ id }, n) =>
    customer.on(shop.instances[n % 2]).post('/v1/orders', cart([{ productId: id, quantity: 1 }])),
  );
  await eventually(async () => {
    const statements = await shop.database.query('SHOW FULL PROCESSLIST');
    expect(statements.filter(({ Info }) => Info?.includes(couponId))).toHaveLength(2);
  }).finally(release);

  const refused = (await Promise.all(racing)).filter(({ status }) => status !== 201);
  expect(refused).toMatchObject(Array(9).fill(refusal('used')));
  expect(await used()).toBe(1);
});

test('the used count stays exact while many orders use and give back coupons at once', async () => {
  const campaign = await addCampaign();
  const winners = await Promise.all(Array.from({ length: 30 }, () => winnerOf(campaign)));
  await Promise.all(
    winners.map(async ({ customer, cart }, n) => {
      const client = customer.on(shop.instances[n % 2]);
      const order = await ok(client.post('/v1/orders', cart()));
      if (n % 3 === 0) await ok(client.post(`/v1/orders/${order.id}/cancel`));
    }),
  );
  expect(await winners[0].used()).toBe(20);
});

test("using a coupon and giving it back never wait for the campaign's row", async () => {
  const campaign = await addCampaign();
  const { customer, cart } = await winnerOf(campaign);
  const release = await hold('coupon_campaigns', campaign.id);
  try {
    const order = await ok(customer.post('/v1/orders', cart()));
    expect((await ok(customer.post(`/v1/orders/${order.id}/cancel`))).status).toBe('cancelled');
  } finally {
    release();
  }
});

test('cancelling all of a paid order gives the coupon back at once, to be used again', async () => {
  const { customer, cart, coupon, used } = await winner();
  const order = await ok(customer.post('/v1/orders', cart()));
  await ok(customer.post(`/v1/orders/${order.id}/payment`, { paymentKey: order.id }));
  await ok(customer.post(`/v1/orders/${order.id}/cancel`));
  expect(await coupon()).toMatchObject({ status: 'available', orderId: null });
  expect(await used()).toBe(0);

  const next = await ok(customer.post('/v1/orders', cart()));
  await customer.post(`/v1/orders/${order.id}/cancel`);
  expect(await coupon()).toMatchObject({ status: 'used', orderId: next.id });
});

test('an order that expires gives the coupon back', async () => {
  const { customer, cart, coupon, used } = await winner();
  const order = await ok(customer.post('/v1/orders', cart()));
  await shop.database.query('UPDATE orders SET expires_at = ? WHERE id = ?', [new Date(), order.id]);
  await eventually(async () =>
    expect((await ok(customer.get(`/v1/orders/${order.id}`))).status).toBe('expired'),
  );
  expect((await coupon()).status).toBe('available');
  expect(await used()).toBe(0);
});

test('cancelling the 15,000 line of 21,000 less 4,200 refunds 12,000 and reprices nothing', async () => {
  const { customer, cart, coupon } = await winner({
    discount: { type: 'percent', percent: 20 },
    minSubtotal: 20_000,
  });
  const products = [await shop.addProduct({ price: 15_000 }), await shop.addProduct({ price: 6000 })];
  const [coat, scarf] = products.map(({ id }) => ({ productId: id, quantity: 1 }));
  const order = await ok(customer.post('/v1/orders', cart([coat, scarf])));
  const path = `/v1/orders/${order.id}`;
  expect(order).toMatchObject({ discount: 4200, total: 16_800 });
  await ok(customer.post(`${path}/payment`, { paymentKey: order.id }));

  const kept = await ok(customer.post(`${path}/cancel`, { items: [coat] }));
  expect(kept).toMatchObject({ status: 'paid', refunds: [{ amount: 12_000 }] });
  expect(kept.items[1]).toMatchObject({ unitPrice: 6000, discount: 1200, cancelledQuantity: 0 });
  expect((await coupon()).status).toBe('used');

  const ended = await ok(customer.post(`${path}/cancel`, { items: [scarf] }));
  expect(ended.refunds).toMatchObject([{ amount: 12_000 }, { amount: 4800 }]);
  expect((await coupon()).status).toBe('available');
  await eventually(async () => expect((await ok(customer.get(path))).refundedTotal).toBe(16_800));
});

test('an order that a coupon makes free is paid without the gateway, and cancelled without a refund', async () => {
  const { customer, cart, coupon } = await winner({ discount: { type: 'fixed', amount: 50_000 } });
  const order = await ok(customer.post('/v1/orders', cart()));
  expect(order).toMatchObject({ status: 'paid', discount: 10_000, total: 0 });
  expect(await shop.database.query('SELECT id FROM payments WHERE order_id = ?', [order.id])).toEqual([]);

  expect(await ok(customer.post(`/v1/orders/${order.id}/cancel`))).toMatchObject({
    status: 'cancelled',
    refunds: [],
  });
  expect((await coupon()).status).toBe('available');
});

test('the audit finds nothing wrong after all of this', async () => {
  await shop.idle();
  expect(await ok(shop.staff.get('/v1/admin/audit'))).toMatchObject({ ok: true, violations: [] });
});
