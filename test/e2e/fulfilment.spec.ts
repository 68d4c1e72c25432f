import { randomUUID } from 'node:crypto';
import { eventually, ok, Shop, type Client } from '../support/index.js';

let shop: Shop;
beforeAll(async () => {
  shop = await Shop.prepare({ SHIPPING_FEE: 3000, CLAIM_WINDOW_DAYS: 7 });
  await Promise.all([shop.addInstance(), shop.addInstance({}, { roles: 'api' })]);
  // The relay deletes what it has sent, so the tests read a copy.
  await shop.database.query('CREATE TABLE published (id BIGINT, events MEDIUMTEXT)');
  await shop.database.query(
    'CREATE TRIGGER copy_events AFTER INSERT ON outbox FOR EACH ROW INSERT INTO published VALUES (NEW.id, NEW.events)',
  );
});
afterAll(() => shop.close());

const HOME = { name: '받는 사람', line1: '세종대로 110' };
const TRACKING = { carrier: 'CJ Logistics', trackingNumber: '6889-0001' };

const times = <T>(count: number, send: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => send(index)));
const either = (client: Client, index: number) => client.on(shop.instances[index % 2]!);
const statuses = (answers) => answers.map(({ status }) => status).sort((a, b) => a - b);
const refusal = (code: string, extra = {}) => ({ status: 409, body: { code, ...extra } });
const step = (claim, name: string, body?: object) =>
  shop.staff.post(`/v1/admin/claims/${claim.id}/${name}`, body);
const deliver = (shipment) => ok(shop.staff.post(`/v1/admin/shipments/${shipment.id}/deliver`));
const backdate = (shipment, hours: number) =>
  shop.database.query('UPDATE shipments SET delivered_at = delivered_at - INTERVAL ? HOUR WHERE id = ?', [
    hours,
    shipment.id,
  ]);

/** An order for one product at 10,000 a unit, and what a test may do with it. */
async function placed(quantity = 3, stock = 10) {
  const product = await shop.addProduct({ stock });
  const buyer = shop.customer();
  const units = (count?: number) => (count ? [{ productId: product.id, quantity: count }] : undefined);
  const { id } = await ok(buyer.post('/v1/orders', { items: units(quantity), shippingAddress: HOME }));
  const path = `/v1/orders/${id}`;
  return {
    id,
    path,
    product,
    buyer,
    units,
    read: () => ok(buyer.get(path)),
    stock: () => shop.stockOf(product),
    timeline: async () =>
      (await ok(buyer.get(`${path}/timeline`))).items.filter(({ type }) => type !== 'refunded'),
    events: async () => {
      const rows = await shop.database.query(
        'SELECT events FROM published WHERE INSTR(events, ?) ORDER BY id',
        [id],
      );
      return rows
        .flatMap(({ events }) => JSON.parse(events))
        .filter(({ topic, key, type }) => topic === 'orders' && key === id && /^(order|claim)\./.test(type))
        .map(({ type, data }) => [type, data]);
    },
    ship: (count?: number, staff = shop.staff, key?: string) =>
      staff.post(`/v1/admin/orders/${id}/shipments`, { ...TRACKING, items: units(count) }, { key }),
    claim: (type: string, count: number, fields = {}, client = buyer, key?: string) =>
      client.post(`${path}/claims`, { type, items: units(count), reason: 'Too small', ...fields }, { key }),
    withdraw: (claim, client = buyer) => client.post(`/v1/claims/${claim.id}/withdraw`),
  };
}

async function paid(quantity?: number, stock?: number) {
  const order = await placed(quantity, stock);
  await ok(order.buyer.post(`${order.path}/payment`, { paymentKey: randomUUID() }));
  return order;
}

async function delivered(quantity?: number, stock?: number) {
  const order = await paid(quantity, stock);
  return { ...order, shipment: await deliver(await ok(order.ship())) };
}

describe('shipping', () => {
  it('goes in parts, and the order is delivered with its last parcel', async () => {
    const order = await paid(3);
    const first = await order.ship(1);
    expect(first).toMatchObject({
      status: 201,
      body: {
        ...TRACKING,
        status: 'shipped',
        items: [{ name: 'Trail shoe', quantity: 1 }],
        deliveredAt: null,
      },
    });
    const rest = await ok(order.ship());
    expect(rest.items).toMatchObject(order.units(2)!);

    const arrived = await deliver(first.body);
    expect(await deliver(first.body)).toEqual(arrived);
    expect(await order.read()).toMatchObject({
      status: 'shipped',
      items: [{ shippedQuantity: 3, deliveredQuantity: 1 }],
    });
    await deliver(rest);
    expect((await order.read()).status).toBe('delivered');

    const page = await ok(order.buyer.get(`${order.path}/shipments?limit=1`));
    expect(page.items).toEqual([arrived]);
    expect(
      await ok(shop.staff.get(`/v1/admin/orders/${order.id}/shipments?cursor=${page.nextCursor}`)),
    ).toMatchObject({ items: [{ id: rest.id }], nextCursor: null });
    expect((await order.timeline()).map(({ type }) => type).join(' ')).toBe(
      'placed paid shipped shipped delivered delivered',
    );
    const facts = {
      orderId: order.id,
      customerId: order.buyer.id,
      shipmentId: arrived.id,
      claimId: null,
      ...TRACKING,
      items: order.units(1),
    };
    expect((await order.events()).slice(2)).toEqual([
      ['order.shipped', facts],
      ['order.shipped', expect.anything()],
      ['order.delivered', facts],
      ['order.delivered', expect.anything()],
    ]);
  });

  it('refuses an unpaid order, too many units and bad input', async () => {
    expect(await (await placed()).ship()).toMatchObject(
      refusal('invalid_state', { orderStatus: 'pending_payment' }),
    );
    const order = await paid(2);
    expect(await order.ship(3)).toMatchObject(refusal('quantity_unavailable', { available: 2 }));
    expect(
      await shop.staff.post(`/v1/admin/orders/${order.id}/shipments`, { carrier: 'CJ\nPay here' }),
    ).toMatchObject({
      status: 400,
      body: { errors: [{ field: 'carrier' }, { field: 'trackingNumber' }] },
    });
    expect((await order.ship(1, order.buyer)).status).toBe(403);
    expect((await shop.staff.post('/v1/admin/orders/none/shipments', TRACKING)).status).toBe(404);
    expect((await shop.staff.post('/v1/admin/shipments/none/deliver')).status).toBe(404);
    expect((await order.read()).status).toBe('paid');
  });

  it('makes one shipment of a request repeated on two instances', async () => {
    const order = await paid(3);
    const key = randomUUID();
    const shipments = await times(6, (index) => ok(order.ship(1, either(shop.staff, index), key)));
    expect(new Set(shipments.map(({ id }) => id)).size).toBe(1);
    expect((await order.ship(2, shop.staff, key)).status).toBe(422);
    await times(4, (index) =>
      ok(either(shop.staff, index).post(`/v1/admin/shipments/${shipments[0].id}/deliver`)),
    );
    expect((await order.read()).items).toMatchObject([{ shippedQuantity: 1, deliveredQuantity: 1 }]);
  });

  it('has one winner when a cancel races it on another instance', async () => {
    await times(12, async (index) => {
      const order = await paid(2);
      const [ship, cancel] = await Promise.all([
        order.ship(undefined, either(shop.staff, index)),
        either(order.buyer, index + 1).post(`${order.path}/cancel`),
      ]);
      const { status, refunds } = await order.read();
      expect([
        ship.status,
        cancel.status,
        status,
        refunds.map(({ amount }) => amount),
        await order.stock(),
      ]).toEqual(ship.status === 201 ? [201, 409, 'shipped', [], 8] : [409, 200, 'cancelled', [23_000], 10]);
    });
  });
});

describe('the shipping fee', () => {
  it('is refunded with the last unit, when all are cancelled before any ships', async () => {
    const order = await paid(2);
    await ok(order.buyer.post(`${order.path}/cancel`, { items: order.units(1) }));
    const { refunds } = await ok(order.buyer.post(`${order.path}/cancel`));
    expect(refunds).toMatchObject([{ amount: 10_000 }, { amount: 13_000 }]);
  });

  it('is kept once a unit has shipped, even if the rest is cancelled and that one returned', async () => {
    const order = await paid(2);
    await deliver(await ok(order.ship(1)));
    expect(await order.buyer.post(`${order.path}/cancel`, { items: order.units(2) })).toMatchObject(
      refusal('quantity_unavailable', { available: 1 }),
    );
    await ok(order.buyer.post(`${order.path}/cancel`));
    const claim = await ok(order.claim('return', 1));
    await ok(step(claim, 'approve'));
    await ok(step(claim, 'receive', { restock: true }));
    await eventually(async () =>
      expect(await order.read()).toMatchObject({ total: 23_000, refundedTotal: 20_000 }),
    );
  });
});

describe('a return', () => {
  it('is picked up, restocked and refunded once, however often each step is sent', async () => {
    const order = await delivered(3);
    const key = randomUUID();
    const [claim, repeat] = await times(2, (index) =>
      ok(order.claim('return', 2, { pickup: true }, either(order.buyer, index), key)),
    );
    expect(repeat).toEqual(claim);
    expect(claim).toMatchObject({
      status: 'requested',
      nextSteps: ['approve', 'reject', 'withdraw'],
      pickup: { address: HOME, preferredDate: null },
    });

    const booking = { carrier: 'Hanjin', trackingNumber: null, date: '2099-01-05' };
    const steps = [
      ['approve'],
      ['book-pickup', { carrier: 'Hanjin' }],
      ['book-pickup', booking],
      ['receive', { restock: true }],
    ] as const;
    for (const [name, body] of steps)
      await times(3, (index) =>
        ok(either(shop.staff, index).post(`/v1/admin/claims/${claim.id}/${name}`, body)),
      );

    expect(await ok(order.buyer.get(`/v1/claims/${claim.id}`))).toMatchObject({
      status: 'completed',
      nextSteps: [],
      booking,
      restocked: true,
      refundAmount: 20_000,
    });
    expect(await order.stock()).toBe(9);
    await eventually(async () => {
      expect(await order.read()).toMatchObject({ refundedTotal: 20_000, refunds: [{ amount: 20_000 }] });
      expect(await ok(shop.staff.get(`/v1/admin/stats/products/${order.product.id}`))).toMatchObject({
        unitsReturned: 2,
        revenue: 10_000,
      });
    });

    const facts = {
      orderId: order.id,
      customerId: order.buyer.id,
      claimId: claim.id,
      type: 'return',
      items: order.units(2),
    };
    const events = (await order.events()).slice(4);
    expect(events).toEqual([
      ['claim.requested', { ...facts, pickupRequested: true }],
      ['claim.approved', facts],
      ['claim.pickup_booked', { ...facts, ...booking, date: null }],
      ['claim.pickup_booked', { ...facts, ...booking }],
      ['claim.received', { ...facts, restocked: true }],
      ['claim.completed', { ...facts, currency: 'KRW', refundAmount: 20_000 }],
    ]);
    expect((await order.timeline()).slice(4).map(({ type }) => type)).toEqual(
      events.map(([type]) => type.replace('.', '_')),
    );
  });

  it('is refunded without restocking, and cannot then be received another way', async () => {
    const order = await delivered(1);
    const claim = await ok(order.claim('return', 1));
    expect(await step(claim, 'receive', { restock: false })).toMatchObject(
      refusal('invalid_state', {
        claimStatus: 'requested',
        detail: 'The return is requested, and it cannot be received.',
      }),
    );
    await ok(step(claim, 'approve'));
    expect((await step(claim, 'receive', {})).body.errors).toMatchObject([{ field: 'restock' }]);
    expect(await ok(step(claim, 'receive', { restock: false }))).toMatchObject({ refundAmount: 10_000 });
    expect(await step(claim, 'receive', { restock: true })).toMatchObject(
      refusal('invalid_state', { claimStatus: 'completed' }),
    );
    expect(await order.stock()).toBe(9);
  });

  it('is either withdrawn or refunded when the two race', async () => {
    await times(6, async (index) => {
      const order = await delivered(1);
      const claim = await ok(order.claim('return', 1));
      await ok(step(claim, 'approve'));
      const answers = await Promise.all([
        either(shop.staff, index).post(`/v1/admin/claims/${claim.id}/receive`, { restock: true }),
        order.withdraw(claim, either(order.buyer, index + 1)),
      ]);
      expect(statuses(answers)).toEqual([200, 409]);
      expect([(await order.read()).refunds.length, await order.stock()]).toEqual(
        answers[0].status === 200 ? [1, 10] : [0, 9],
      );
    });
  });
});

describe('an exchange', () => {
  it('holds stock from its approval, and gives it back when withdrawn or rejected', async () => {
    const order = await delivered(2);
    for (const [event, end] of [
      ['claim.withdrawn', (claim) => order.withdraw(claim)],
      ['claim.rejected', (claim) => step(claim, 'reject', { reason: 'Worn' })],
    ] as const) {
      const claim = await ok(order.claim('exchange', 2));
      expect(await order.stock()).toBe(8);
      await ok(step(claim, 'approve'));
      expect(await order.stock()).toBe(6);
      await times(2, () => ok(end(claim)));
      expect(await order.stock()).toBe(8);
      expect((await order.events()).slice(-2)).toMatchObject([
        ['claim.approved', {}],
        [event, { type: 'exchange' }],
      ]);
    }
  });

  it('stays requested while there is no stock to replace it with', async () => {
    const order = await delivered(2, 3);
    const claims = await times(2, () => ok(order.claim('exchange', 1)));
    const answers = await times(2, (index) =>
      either(shop.staff, index).post(`/v1/admin/claims/${claims[index].id}/approve`),
    );
    expect(statuses(answers)).toEqual([200, 409]);
    expect(answers.find(({ status }) => status === 409)).toMatchObject(
      refusal('out_of_stock', { claimStatus: 'requested', available: 0 }),
    );
    expect(
      (await ok(shop.staff.get(`/v1/admin/claims?orderId=${order.id}&status=requested`))).items,
    ).toHaveLength(1);
    expect(await order.stock()).toBe(0);
  });

  it('sends a replacement that can be claimed only once delivered, in a window of its own', async () => {
    const order = await delivered(1);
    const exchange = await ok(order.claim('exchange', 1));
    await backdate(order.shipment, 30 * 24);
    await ok(step(exchange, 'approve'));
    expect(await ok(step(exchange, 'receive', { restock: false }))).toMatchObject({
      status: 'received',
      nextSteps: ['ship-replacement'],
    });
    expect(await order.withdraw(exchange)).toMatchObject(
      refusal('invalid_state', { claimStatus: 'received' }),
    );

    const [done, repeat] = await times(2, () => ok(step(exchange, 'ship-replacement', TRACKING)));
    expect(repeat).toEqual(done);
    expect(done).toMatchObject({ status: 'completed', refundAmount: 0 });
    expect((await step(exchange, 'ship-replacement', { ...TRACKING, trackingNumber: '2' })).status).toBe(409);
    expect(await order.claim('return', 1)).toMatchObject(refusal('quantity_unavailable', { available: 0 }));

    await deliver({ id: done.replacementShipmentId });
    expect((await order.events()).slice(-3)).toMatchObject([
      ['order.shipped', { claimId: exchange.id }],
      ['claim.completed', { refundAmount: 0 }],
      ['order.delivered', { claimId: exchange.id }],
    ]);
    const claim = await ok(order.claim('return', 1));
    await ok(step(claim, 'approve'));
    expect(await ok(step(claim, 'receive', { restock: true }))).toMatchObject({ refundAmount: 10_000 });
    expect(await order.stock()).toBe(9);
    expect((await order.claim('return', 1)).status).toBe(409);
  });
});

describe('claiming', () => {
  it('counts the window from the delivery of each parcel, and takes the older units first', async () => {
    const order = await paid(3);
    expect(await order.claim('return', 1)).toMatchObject(refusal('invalid_state', { orderStatus: 'paid' }));
    const [closed, closing, fresh] = await times(3, async () => deliver(await ok(order.ship(1))));
    await backdate(closed, 7 * 24);
    await backdate(closing, 7 * 24 - 1);

    expect(await order.claim('return', 3)).toMatchObject(refusal('claim_window_closed', { available: 2 }));
    await ok(order.claim('return', 1));
    const closesAt = new Date(Date.parse(fresh.deliveredAt) + 7 * 86_400_000).toISOString();
    expect((await ok(order.buyer.get(`${order.path}/claimable`))).items).toEqual([
      { shipmentId: fresh.id, productId: order.product.id, quantity: 1, closesAt },
    ]);
  });

  it('gives each unit to one claim, across instances', async () => {
    const order = await delivered(2);
    const answers = await times(6, (index) =>
      order.claim(index < 3 ? 'return' : 'exchange', 1, {}, either(order.buyer, index)),
    );
    expect(statuses(answers)).toEqual([201, 201, 409, 409, 409, 409]);
  });

  it('takes a pickup address and date, and refuses a date that has passed', async () => {
    const order = await delivered(1);
    for (const pickup of [
      'yes',
      { preferredDate: '2099-02-30' },
      { preferredDate: '2020-01-01' },
      { address: {} },
    ]) {
      const { status, body } = await order.claim('return', 1, { pickup });
      expect([status, body.errors[0].field]).toEqual([400, expect.stringMatching(/^pickup/)]);
    }
    const pickup = { address: { name: 'Front desk', line1: '1 Office Road' }, preferredDate: '2099-01-05' };
    expect((await ok(order.claim('return', 1, { pickup }))).pickup).toEqual(pickup);
  });

  it('ends after 50 withdrawn claims on one order', async () => {
    const order = await delivered(50, 50);
    const claims = await times(50, () => ok(order.claim('return', 1)));
    await Promise.all(claims.map((claim) => ok(order.withdraw(claim))));
    expect(await order.claim('return', 1)).toMatchObject(refusal('too_many_claims'));
  });

  it("shows nothing of another customer's", async () => {
    const order = await delivered(2);
    const claim = await ok(order.claim('return', 1));
    const stranger = shop.customer();
    const answers = await Promise.all([
      ...['shipments', 'claims', 'claimable'].map((list) => stranger.get(`${order.path}/${list}`)),
      stranger.get(`/v1/claims/${claim.id}`),
      order.claim('return', 1, {}, stranger),
      order.withdraw(claim, stranger),
    ]);
    expect(statuses(answers)).toEqual(Array(6).fill(404));
    expect((await ok(stranger.get(`/v1/claims?customerId=${order.buyer.id}`))).items).toEqual([]);
    expect((await order.buyer.post(`/v1/admin/claims/${claim.id}/approve`)).status).toBe(403);
  });

  it('gives staff a queue to filter and page through', async () => {
    const order = await delivered(3);
    const ids: string[] = [];
    for (const type of ['return', 'exchange', 'return']) ids.push((await ok(order.claim(type, 1))).id);
    await ok(step({ id: ids[0] }, 'reject'));
    const list = (query: string) => ok(shop.staff.get(`/v1/admin/claims?${query}`));
    const idsOf = async (query: string) => (await list(query)).items.map(({ id }) => id);

    expect(await idsOf('limit=3')).toEqual(ids.toReversed());
    expect(await idsOf('status=rejected&limit=1')).toEqual([ids[0]]);
    expect(await idsOf('type=exchange&limit=1')).toEqual([ids[1]]);
    expect(await idsOf(`limit=1&cursor=${(await list('limit=2')).nextCursor}`)).toEqual([ids[0]]);
    const queue = `customerId=${order.buyer.id}&status=open&sort=oldest&limit=1`;
    expect(await idsOf(queue)).toEqual([ids[1]]);
    expect(await list(`${queue}&cursor=${(await list(queue)).nextCursor}`)).toMatchObject({
      items: [{ id: ids[2] }],
      nextCursor: null,
    });
    expect((await ok(order.buyer.get(`${order.path}/claims`))).items.map(({ id }) => id)).toEqual(ids);
  });
});

it('erases a customer only once their claims have ended, and then keeps no address or reason', async () => {
  const order = await delivered(1);
  const claim = await ok(order.claim('return', 1, { pickup: true }));
  const erase = () => shop.staff.delete(`/v1/admin/customers/${order.buyer.id}`);
  expect(await erase()).toMatchObject(refusal('claims_open', { claimId: claim.id }));
  expect((await order.read()).shippingAddress).toEqual(HOME);

  await ok(step(claim, 'reject', { reason: 'Worn outside' }));
  await ok(erase());
  expect(await ok(shop.staff.get(`/v1/admin/claims/${claim.id}`))).toMatchObject({
    status: 'rejected',
    reason: null,
    rejectionReason: null,
    pickup: null,
  });
  const timeline = await ok(shop.staff.get(`/v1/admin/orders/${order.id}/timeline`));
  expect(JSON.stringify([timeline, await order.events()])).not.toMatch(/Too small|Worn outside|세종대로/);
});

it('describes the answer of every route in the OpenAPI document', async () => {
  const { paths } = await ok(shop.anonymous.get('/openapi.json'));
  const operations = Object.values<any>(paths)
    .flatMap((methods) => Object.values<any>(methods))
    .filter(({ operationId }) => /^(Staff)?(Shipments|Claims)_/.test(operationId));
  expect(operations).toHaveLength(18);
  for (const { responses } of operations)
    expect((responses[200] ?? responses[201]).content['application/json'].schema).toBeDefined();
});

it('passes the audit, which notices rows that disagree', async () => {
  const broken = async () =>
    (await ok(shop.staff.get('/v1/admin/audit'))).violations.map(({ invariant }) => invariant);
  const order = await delivered(1);
  const claim = await ok(order.claim('exchange', 1));
  expect(await broken()).toEqual([]);

  await shop.database.query("UPDATE claims SET status = 'completed' WHERE id = ?", [claim.id]);
  await shop.database.query('UPDATE shipments SET delivered_at = NULL WHERE order_id = ?', [order.id]);
  await shop.database.query('UPDATE order_lines SET returned_quantity = 1 WHERE order_id = ?', [order.id]);
  expect(await broken()).toEqual(
    expect.arrayContaining([
      'shipments_match_orders',
      'returns_match_orders',
      'claims_within_deliveries',
      'replacements_match_exchanges',
      'claims_match_ledger',
    ]),
  );
});
