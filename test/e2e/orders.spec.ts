import { randomUUID } from 'node:crypto';
import { eventually, ok, Shop, type Client } from '../support/index.js';

let shop: Shop;
beforeAll(async () => {
  shop = await Shop.prepare({ SHIPPING_FEE: 3000, FREE_SHIPPING_FROM: 50_000, OPEN_ORDERS_MAX: 5 });
  await Promise.all([shop.addInstance(), shop.addInstance()]);
});
afterAll(() => shop.close());

const units = (product, quantity = 1) => ({ items: [{ productId: product.id, quantity }] });
const pay = (buyer: Client, order) =>
  ok(buyer.post(`/v1/orders/${order.id}/payment`, { paymentKey: randomUUID() }));
const times = <T>(count: number, send: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => send(index)));
const either = (client: Client, index: number) => client.on(shop.instances[index % 2]!);
const tally = (answers) =>
  answers.reduce(
    (counts, { status, body }) => ({
      ...counts,
      [body.code ?? status]: (counts[body.code ?? status] ?? 0) + 1,
    }),
    {},
  );

describe('an order from start to end', () => {
  it('is placed, paid and cancelled, and stock, refund and stats follow', async () => {
    const product = await shop.addProduct({ name: 'Trail shoe', price: 10_000, stock: 10 });
    const buyer = shop.customer();
    const stats = () => ok(shop.staff.get(`/v1/admin/stats/products/${product.id}`));
    const shippingAddress = { name: '받는 사람', line1: '세종대로 110', postalCode: '04524' };

    const placed = await buyer.post('/v1/orders', { ...units(product, 2), shippingAddress });
    const order = placed.body;
    expect(placed.status).toBe(201);
    expect(order).toMatchObject({
      status: 'pending_payment',
      subtotal: 20_000,
      shippingFee: 3000,
      total: 23_000,
      shippingAddress,
    });
    expect(await shop.stockOf(product)).toBe(8);

    expect(await pay(buyer, order)).toMatchObject({ status: 'paid', amountDue: 0, expiresAt: null });
    await eventually(async () => expect(await stats()).toMatchObject({ unitsOrdered: 2, revenue: 20_000 }));

    const cancelled = await ok(buyer.post(`/v1/orders/${order.id}/cancel`, { reason: 'Wrong size' }));
    expect(cancelled).toMatchObject({
      status: 'cancelled',
      refundedTotal: 0,
      refunds: [{ amount: 23_000, status: 'pending' }],
    });
    expect(await shop.stockOf(product)).toBe(10);

    await eventually(async () =>
      expect(await ok(buyer.get(`/v1/orders/${order.id}`))).toMatchObject({ refundedTotal: 23_000 }),
    );
    await eventually(async () =>
      expect(await stats()).toMatchObject({ unitsOrdered: 2, unitsCancelled: 2, revenue: 0 }),
    );
    const { items } = await ok(buyer.get(`/v1/orders/${order.id}/timeline`));
    expect(items.map(({ type }) => type)).toEqual(['placed', 'paid', 'cancelled', 'refunded']);
    expect(items[2]).toMatchObject({
      actor: 'customer',
      detail: { reason: 'Wrong size', refundAmount: 23_000 },
    });
  });

  it('keeps the name and price that it was placed at', async () => {
    const product = await shop.addProduct({ name: 'Old name', price: 60_000 });
    const buyer = shop.customer();
    const order = await ok(buyer.post('/v1/orders', units(product)));
    await ok(shop.staff.patch(`/v1/admin/products/${product.id}`, { name: 'New name', price: 1 }));

    expect(await pay(buyer, order)).toMatchObject({
      total: 60_000,
      shippingFee: 0,
      items: [{ name: 'Old name', unitPrice: 60_000 }],
    });
  });

  it('refunds by line, and the shipping fee with the last unit', async () => {
    const [cap, sock] = [await shop.addProduct({ price: 7000 }), await shop.addProduct({ price: 1000 })];
    const buyer = shop.customer();
    const order = await ok(
      buyer.post('/v1/orders', { items: [...units(cap, 2).items, ...units(sock).items] }),
    );
    await pay(buyer, order);
    const cancel = (body?) => buyer.post(`/v1/orders/${order.id}/cancel`, body);

    expect((await cancel(units(cap))).body).toMatchObject({
      status: 'paid',
      items: [{ cancelledQuantity: 1 }, { cancelledQuantity: 0 }],
    });
    expect((await cancel(units(cap, 2))).body).toMatchObject({ code: 'quantity_unavailable', available: 1 });
    expect((await cancel()).body.refunds.map(({ amount }) => amount)).toEqual([7000, 11_000]);
    expect((await cancel()).body).toMatchObject({
      status: 409,
      code: 'invalid_state',
      orderStatus: 'cancelled',
    });
  });

  it('charges only for what is left of an order that was cut before payment', async () => {
    const product = await shop.addProduct({ price: 5000 });
    const buyer = shop.customer();
    const order = await ok(buyer.post('/v1/orders', units(product, 3)));

    expect(await ok(buyer.post(`/v1/orders/${order.id}/cancel`, units(product)))).toMatchObject({
      amountDue: 13_000,
      refunds: [],
    });
    await pay(buyer, order);
    expect((await ok(buyer.post(`/v1/orders/${order.id}/cancel`))).refunds).toMatchObject([
      { amount: 13_000 },
    ]);
  });

  it('expires unpaid, gives its stock back once, and can no longer be paid', async () => {
    const product = await shop.addProduct({ stock: 4 });
    const buyer = shop.customer();
    const order = await ok(buyer.post('/v1/orders', units(product, 3)));
    expect(Date.parse(order.expiresAt) - Date.parse(order.createdAt)).toBe(15 * 60_000);
    await shop.database.query('UPDATE orders SET expires_at = created_at WHERE id = ?', [order.id]);

    await eventually(async () =>
      expect((await ok(buyer.get(`/v1/orders/${order.id}`))).status).toBe('expired'),
    );
    expect(await shop.stockOf(product)).toBe(4);
    expect((await buyer.post(`/v1/orders/${order.id}/payment`, { paymentKey: randomUUID() })).status).toBe(
      409,
    );
  });

  it('is quoted without holding anything', async () => {
    const product = await shop.addProduct({ price: 25_000, stock: 2 });
    const twice = { items: [...units(product).items, ...units(product).items] };
    expect(await ok(shop.customer().post('/v1/orders/quote', twice))).toMatchObject({
      total: 50_000,
      items: [{ quantity: 2 }],
    });
    expect(await shop.stockOf(product)).toBe(2);
  });
});

describe('races between two instances', () => {
  it('sells a stock of 10 to exactly 10 of 100 buyers', async () => {
    const product = await shop.addProduct({ stock: 10 });
    const answers = await times(100, (index) =>
      either(shop.customer(), index).post('/v1/orders', units(product)),
    );

    expect(tally(answers)).toEqual({ 201: 10, out_of_stock: 90 });
    expect(await shop.stockOf(product)).toBe(0);
  });

  it('makes one order of one key sent 20 times at once', async () => {
    const product = await shop.addProduct({ stock: 50 });
    const buyer = shop.customer();
    const orders = await times(20, (index) =>
      ok(either(buyer, index).post('/v1/orders', units(product), { key: 'same' })),
    );

    expect(new Set(orders.map(({ id }) => id)).size).toBe(1);
    expect(await shop.stockOf(product)).toBe(49);
  });

  it('lets one request have a key that many different ones send at once', async () => {
    const products = await times(10, () => shop.addProduct());
    const buyer = shop.customer();
    const answers = await times(10, (index) =>
      either(buyer, index).post('/v1/orders', units(products[index]), { key: 'same' }),
    );
    expect(tally(answers)).toEqual({ 201: 1, idempotency_key_reused: 9 });
  });

  it("holds a customer to a product's limit, and counts cancelled units back", async () => {
    const product = await shop.addProduct({ maxPerCustomer: 2 });
    const buyer = shop.customer();
    const answers = await times(10, (index) => either(buyer, index).post('/v1/orders', units(product)));
    expect(tally(answers)).toEqual({ 201: 2, purchase_limit: 8 });

    await ok(buyer.post(`/v1/orders/${answers.find(({ status }) => status === 201)!.body.id}/cancel`));
    expect((await buyer.post('/v1/orders', units(product))).status).toBe(201);
  });

  it("caps a customer's unpaid orders across products, until one is paid", async () => {
    const products = await times(12, () => shop.addProduct());
    const buyer = shop.customer();
    const answers = await times(12, (index) =>
      either(buyer, index).post('/v1/orders', units(products[index])),
    );
    expect(tally(answers)).toEqual({ 201: 5, too_many_open_orders: 7 });

    await pay(buyer, answers.find(({ status }) => status === 201)!.body);
    expect((await buyer.post('/v1/orders', units(products[0]))).status).toBe(201);
  });

  it('refunds once when cancels race, with one key or with many', async () => {
    const product = await shop.addProduct({ price: 60_000, stock: 1 });
    const buyer = shop.customer();
    const order = await ok(buyer.post('/v1/orders', units(product)));
    await pay(buyer, order);
    const answers = await times(12, (index) =>
      either(buyer, index).post(`/v1/orders/${order.id}/cancel`, {}, { key: `key ${index % 3}` }),
    );

    expect(tally(answers)).toEqual({ 200: 4, invalid_state: 8 });
    expect((await ok(buyer.get(`/v1/orders/${order.id}`))).refunds).toMatchObject([{ amount: 60_000 }]);
    expect(await shop.stockOf(product)).toBe(1);
  });

  it('gives stock back once when cancels race with expiry', async () => {
    const product = await shop.addProduct({ stock: 40 });
    const buyers = Array.from({ length: 40 }, () => shop.customer());
    const orders = await Promise.all(buyers.map((buyer) => ok(buyer.post('/v1/orders', units(product)))));

    const ids = orders.map(({ id }) => id);
    await shop.database.query('UPDATE orders SET expires_at = created_at WHERE id IN (?)', [ids]);
    // One after another, so that the sweeps of both instances cut in somewhere along the way.
    const cancels = [];
    for (const [index, id] of ids.entries())
      cancels.push(await either(buyers[index]!, index).post(`/v1/orders/${id}/cancel`));

    expect(cancels.filter(({ status }) => status !== 200 && status !== 409)).toEqual([]);
    expect(await shop.stockOf(product)).toBe(40);
  });

  it('takes carts that name the same products in opposite orders', async () => {
    const products = await times(4, () => shop.addProduct({ stock: 60 }));
    const items = products.flatMap((product) => units(product).items);
    const answers = await times(60, (index) =>
      either(shop.customer(), index).post('/v1/orders', { items: index % 2 ? items : items.toReversed() }),
    );
    expect(tally(answers)).toEqual({ 201: 60 });
  });
});

describe('refusals', () => {
  let product;
  beforeAll(async () => void (product = await shop.addProduct({ stock: 5 })));
  afterEach(async () => {
    if ((await shop.stockOf(product)) !== 5) throw new Error('A refused request changed the stock.');
  });

  it.each([0, -1, 1.5, 1e9, 1e30, '1', null])('names a quantity of %p', async (quantity) => {
    const { status, body, headers } = await shop
      .customer()
      .post('/v1/orders', { items: [{ productId: product.id, quantity }] });
    expect([status, body.code, body.errors[0].field]).toEqual([400, 'invalid_request', 'items.0.quantity']);
    expect(headers.get('content-type')).toContain('application/problem+json');
  });

  it('names an unknown product, and takes nothing of the known one', async () => {
    const { body } = await shop
      .customer()
      .post('/v1/orders', { items: [...units(product).items, { productId: '없음', quantity: 1 }] });
    expect(body).toMatchObject({ status: 404, code: 'product_not_found', productId: '없음' });
  });

  it.each([
    ['malformed JSON', '{"items": [', 400, /not valid JSON/],
    ['no body', undefined, 400, /body: .*expected object/],
    [
      'a price from the client',
      '{"items": [{"productId": "x", "quantity": 1, "unitPrice": 1}]}',
      400,
      /unitPrice/,
    ],
    ['deep nesting', `{"items": ${'['.repeat(20_000)}${']'.repeat(20_000)}}`, 400, /items\.0/],
    ['an oversized body', JSON.stringify({ items: 'x'.repeat(70_000) }), 413, /larger than 65536 bytes/],
  ])('explains %s', async (_, body, status, detail) => {
    expect((await shop.customer().post('/v1/orders', body)).body).toMatchObject({
      status,
      detail: expect.stringMatching(detail),
    });
  });

  it('asks for a missing idempotency key', async () => {
    const { body } = await shop.customer().post('/v1/orders', units(product), { key: null });
    expect(body).toMatchObject({ status: 400, errors: [{ field: 'Idempotency-Key' }] });
  });

  it('gives the current total when it is not the expected one', async () => {
    const { body } = await shop.customer().post('/v1/orders', { ...units(product), expectedTotal: 10_000 });
    expect(body).toMatchObject({ status: 409, code: 'price_changed', total: 13_000 });
  });

  it.each([{ saleStartsAt: '2999-01-01T00:00:00Z' }, { saleEndsAt: '2020-01-01T00:00:00Z' }])(
    'does not sell outside %j',
    async (window) => {
      expect((await shop.customer().post('/v1/orders', units(await shop.addProduct(window)))).body.code).toBe(
        'not_on_sale',
      );
    },
  );

  it('lets a refused request be sent again under its key', async () => {
    const scarce = await shop.addProduct({ stock: 0 });
    const buyer = shop.customer();
    expect((await buyer.post('/v1/orders', units(scarce), { key: 'retry' })).body.code).toBe('out_of_stock');
    await ok(
      shop.staff.post(`/v1/admin/products/${scarce.id}/stock-adjustments`, { delta: 1, reason: 'Delivery' }),
    );
    expect((await buyer.post('/v1/orders', units(scarce), { key: 'retry' })).status).toBe(201);
  });
});

describe('who sees what', () => {
  it.each(['Case', 'case ', 'cäse'])(
    'keeps customer "case" and their keys apart from %p',
    async (otherId) => {
      const product = await shop.addProduct();
      const [owner, other] = [shop.customer('case'), shop.customer(otherId)];
      const order = await ok(owner.post('/v1/orders', units(product), { key: product.id }));

      expect((await ok(other.post('/v1/orders', units(product), { key: product.id }))).id).not.toBe(order.id);
      expect((await ok(other.get('/v1/orders'))).items).toHaveLength(1);
      expect((await other.get(`/v1/orders/${order.id}`)).status).toBe(404);
      expect((await other.get(`/v1/orders/${order.id}/timeline`)).status).toBe(404);
      expect((await other.post(`/v1/orders/${order.id}/cancel`)).status).toBe(404);
    },
  );

  it('lets staff filter orders, and cancel for a customer', async () => {
    const product = await shop.addProduct();
    const buyer = shop.customer();
    const first = await ok(buyer.post('/v1/orders', units(product)));
    const second = await ok(buyer.post('/v1/orders', units(product)));
    await ok(shop.staff.post(`/v1/admin/orders/${first.id}/cancel`));
    const find = async (query) =>
      (await ok(shop.staff.get(`/v1/admin/orders?${query}`))).items.map(({ id }) => id);

    expect(await find(`productId=${product.id}`)).toEqual([second.id, first.id]);
    expect(await find(`customerId=${buyer.id}&status=cancelled`)).toEqual([first.id]);
    expect(await find(`productId=${product.id}&from=${second.createdAt}`)).toEqual([second.id]);
    expect(await find(`productId=${product.id}&to=${second.createdAt}`)).toEqual([first.id]);
    expect((await ok(shop.staff.get(`/v1/admin/orders/${first.id}/timeline`))).items[1]).toMatchObject({
      actor: 'staff',
      staffId: 'staff',
    });
    expect((await ok(buyer.get(`/v1/orders/${first.id}/timeline`))).items[1]).not.toHaveProperty('staffId');
  });
});

it('leaves the books balanced after all of the above', async () => {
  await shop.idle();
  expect(await ok(shop.staff.get('/v1/admin/audit'))).toMatchObject({ ok: true, violations: [] });
});
