import type { ServerResponse } from 'node:http';
import { Webhook } from 'standardwebhooks';
import { eventually, ok, Shop } from '../support/index.js';
import { WebhookReceiver, type Received } from '../support/webhook-receiver.js';

const ENDPOINTS = '/v1/admin/webhook-endpoints';
const DELIVERIES = '/v1/admin/webhook-deliveries';

let shop: Shop;
let product: { id: string };
const receivers: WebhookReceiver[] = [];

beforeAll(async () => {
  shop = await Shop.open({
    WEBHOOK_ALLOWED_NETWORKS: '127.0.0.1/32',
    WEBHOOK_MAX_ATTEMPTS: 3,
    WEBHOOK_TIMEOUT_MS: 60_000,
  });
  product = await shop.addProduct({ stock: 10_000 });
});

afterEach(async () => {
  for (const { id } of (await ok(shop.staff.get(ENDPOINTS))).items)
    await ok(shop.staff.delete(`${ENDPOINTS}/${id}`));
  for (const receiver of receivers.splice(0)) receiver.close();
  await shop.idle();
});

afterAll(() => shop.close());

async function startReceiver() {
  const receiver = await WebhookReceiver.start();
  receivers.push(receiver);
  return receiver;
}

async function subscribe(fields: (receiver: WebhookReceiver) => object = () => ({})) {
  const receiver = await startReceiver();
  const endpoint = await ok(
    shop.staff.post(ENDPOINTS, { url: receiver.url, eventTypes: ['order.placed'], ...fields(receiver) }),
  );
  return { receiver, endpoint, path: `${ENDPOINTS}/${endpoint.id}` };
}

const placeOrder = () =>
  ok(shop.customer().post('/v1/orders', { items: [{ productId: product.id, quantity: 1 }] }));

const placeOrders = (count: number) => Promise.all(Array.from({ length: count }, placeOrder));

const verify = (secret: string, { body, headers }: Received): any =>
  new Webhook(secret).verify(body, headers);

const ended = (id: string, status: string) =>
  eventually(async () => {
    const delivery = await ok(shop.staff.get(`${DELIVERIES}/${id}`));
    expect(delivery.status).toBe(status);
    return delivery;
  });

const sendTest = async (path: string, status: string) =>
  ended((await ok(shop.staff.post(`${path}/test`))).id, status);

const logged = (path: string, status: string, count: number) =>
  eventually(async () => {
    const { items } = await ok(shop.staff.get(`${path}/deliveries?status=${status}&limit=100`));
    expect(items).toHaveLength(count);
    return items;
  });

const statusesOf = ({ attempts }: any) => attempts.map(({ responseStatus }: any) => responseStatus);

test('events that no endpoint wants leave no row', async () => {
  await placeOrders(3);
  await shop.idle();
  await subscribe(() => ({ eventTypes: ['order.shipped'] }));
  await subscribe(() => ({ enabled: false }));
  await placeOrders(3);
  await shop.idle();

  expect(await shop.database.query("SELECT * FROM inbox WHERE consumer = 'webhooks'")).toEqual([]);
  expect(await shop.database.query("SELECT * FROM jobs WHERE kind LIKE 'webhook%'")).toEqual([]);
  expect(await shop.database.query('SELECT * FROM webhook_deliveries')).toEqual([]);
});

test('each endpoint gets its own event types, signed for the reference verifier', async () => {
  const placed = await subscribe();
  const paid = await subscribe(() => ({ eventTypes: ['order.paid'] }));
  const customer = shop.customer('손님 "1"');
  const order = await ok(customer.post('/v1/orders', { items: [{ productId: product.id, quantity: 2 }] }));
  await ok(customer.post(`/v1/orders/${order.id}/payment`, { paymentKey: 'card' }));
  await shop.idle();

  expect(placed.receiver.received).toHaveLength(1);
  const [request] = placed.receiver.received;
  const payload = verify(placed.endpoint.secret, request);
  expect(payload).toMatchObject({
    type: 'order.placed',
    timestamp: expect.stringMatching(/^\d{4}-.*Z$/),
    data: { orderId: order.id, customerId: customer.id, items: [{ productId: product.id, quantity: 2 }] },
  });
  expect(() => verify(paid.endpoint.secret, request)).toThrow('No matching signature');
  expect(paid.receiver.received.map((one) => verify(paid.endpoint.secret, one).type)).toEqual(['order.paid']);
  expect(await logged(placed.path, 'delivered', 1)).toMatchObject([
    { eventId: request.headers['webhook-id'], payload, attempts: [{ responseStatus: 204, error: null }] },
  ]);
});

test('the event types come with their schemas, and leave out those that stay in a transaction', async () => {
  const { items } = await ok(shop.staff.get('/v1/admin/webhook-event-types'));
  const types = new Map<string, any>(items.map((item: any) => [item.type, item]));
  expect(types.get('order.shipped').schema.required).toContain('trackingNumber');
  expect(types.has('customer.erased')).toBe(false);
  await subscribe(() => ({ eventTypes: [...types.keys()] }));
});

test('the secret is shown once, and after a rotation the old one signs for the overlap', async () => {
  const { receiver, endpoint, path } = await subscribe();
  const { secret: first, ...shown } = endpoint;
  expect(await ok(shop.staff.get(path))).toEqual(shown);
  expect((await ok(shop.staff.get(ENDPOINTS))).items).toEqual([shown]);
  expect(await ok(shop.staff.patch(path, { description: '창고' }))).toEqual({
    ...shown,
    description: '창고',
  });

  const { secret: second } = await ok(shop.staff.post(`${path}/rotate-secret`));
  await sendTest(path, 'delivered');
  for (const secret of [first, second])
    expect(verify(secret, receiver.received[0]).type).toBe('webhook.test');

  await shop.database.query('UPDATE webhook_endpoints SET old_secret_expires_at = created_at');
  await sendTest(path, 'delivered');
  expect(() => verify(first, receiver.received[1])).toThrow('No matching signature');

  const { secret: third } = await ok(shop.staff.post(`${path}/rotate-secret`, { overlapHours: 0 }));
  await sendTest(path, 'delivered');
  expect(verify(third, receiver.received[2]).type).toBe('webhook.test');
  expect(() => verify(second, receiver.received[2])).toThrow('No matching signature');
  expect(shop.instances[0].log.join()).not.toContain('whsec_');
});

test('a failed attempt is repeated with the same id and body, and each is logged', async () => {
  const { receiver, endpoint, path } = await subscribe();
  receiver.answer = (response) => {
    if (receiver.received.length === 1) response.destroy();
    else response.writeHead(receiver.received.length === 2 ? 500 : 200).end();
  };
  const delivery = await sendTest(path, 'delivered');

  expect(statusesOf(delivery)).toEqual([null, 500, 200]);
  expect(delivery.attempts[0].error).toContain('ECONNRESET');
  for (const request of receiver.received) {
    expect(request.headers['webhook-id']).toBe(delivery.eventId);
    expect(verify(endpoint.secret, request)).toEqual(delivery.payload);
  }
  expect((await ok(shop.staff.get(path))).failingSince).toBeNull();
});

test('deliveries that were given up can be replayed, one or all', async () => {
  const { receiver, path } = await subscribe();
  receiver.answerWith(503);
  await placeOrders(3);
  const [newest] = await logged(path, 'failed', 3);
  expect(receiver.received).toHaveLength(9);
  expect((await ok(shop.staff.get(path))).failingSince).not.toBeNull();
  expect((await ok(shop.staff.get('/v1/admin/pipeline'))).deadLetters).toBe(0);

  receiver.answerWith(200);
  await ok(shop.staff.post(`${DELIVERIES}/${newest.id}/replay`));
  expect(statusesOf(await ended(newest.id, 'delivered'))).toEqual([503, 503, 503, 200]);

  const first = await ok(shop.staff.get(`${path}/deliveries?limit=2`));
  const rest = await ok(shop.staff.get(`${path}/deliveries?limit=2&cursor=${first.nextCursor}`));
  expect([...first.items, ...rest.items].map(({ status }) => status)).toEqual([
    'delivered',
    'failed',
    'failed',
  ]);
  expect(rest.nextCursor).toBeNull();

  const replay = (body?: object) => ok(shop.staff.post(`${path}/replay`, body));
  expect(await replay({ since: '2999-01-01T00:00:00Z' })).toEqual({ replayed: 0, more: false });
  expect(await replay()).toEqual({ replayed: 2, more: false });
  await logged(path, 'delivered', 3);

  await ok(shop.staff.post(`${DELIVERIES}/${newest.id}/replay`));
  await shop.idle();
  expect(receiver.received).toHaveLength(13);
  expect(receiver.received[12].headers['webhook-id']).toBe(newest.eventId);
});

test('410 Gone disables the endpoint until staff enable it', async () => {
  const { receiver, path } = await subscribe();
  receiver.answerWith(410);
  const delivery = await sendTest(path, 'failed');
  expect(statusesOf(delivery)).toEqual([410]);
  expect((await ok(shop.staff.get(path))).enabled).toBe(false);
  expect((await shop.staff.post(`${DELIVERIES}/${delivery.id}/replay`)).body.code).toBe('endpoint_disabled');

  receiver.answerWith(200);
  await ok(shop.staff.patch(path, { enabled: true }));
  await ok(shop.staff.post(`${path}/replay`));
  await ended(delivery.id, 'delivered');
});

test('a redirect is a failure, and is not followed', async () => {
  const { receiver, path } = await subscribe();
  const elsewhere = await startReceiver();
  receiver.answerWith(307, { location: elsewhere.url });
  expect((await sendTest(path, 'failed')).attempts[0].error).toContain('Redirects are not followed');
  expect(elsewhere.connections).toBe(0);
});

test('an answer without end is cut off, and counts by its status', async () => {
  const { receiver, path } = await subscribe();
  receiver.answer = (response) => response.writeHead(200).write(Buffer.alloc(200_000));
  expect(statusesOf(await sendTest(path, 'delivered'))).toEqual([200]);
});

test('an endpoint that hangs, with a backlog, delays no other', async () => {
  const [hung, healthy] = [await subscribe(), await subscribe()];
  const held: ServerResponse[] = [];
  hung.receiver.answer = (response) => held.push(response);
  await placeOrders(40);
  await eventually(() => expect(held).toHaveLength(16));
  await placeOrders(10);

  await logged(healthy.path, 'delivered', 50);
  expect(held).toHaveLength(16);

  hung.receiver.answerWith(200);
  for (const response of held) response.end();
  await logged(hung.path, 'delivered', 50);
  expect(hung.receiver.received).toHaveLength(50);
});

test('nothing more is sent to an endpoint once it is deleted', async () => {
  const { receiver, path } = await subscribe();
  const held: ServerResponse[] = [];
  receiver.answer = (response) => held.push(response);
  await placeOrders(20);
  await logged(path, 'pending', 20);
  await eventually(() => expect(held).toHaveLength(16));

  await ok(shop.staff.delete(path));
  for (const response of held) response.writeHead(500).end();
  await shop.idle();
  expect(receiver.received).toHaveLength(16);
  expect((await shop.staff.get(path)).status).toBe(404);
});

test.each([
  [{ url: 'warehouse' }, 'url: must be an https:// URL'],
  [{ url: 'file:///hook' }, 'url: must be an https:// URL'],
  [{ url: `http://127.0.0.1/${'가'.repeat(300)}` }, 'at most 2000 characters'],
  [{ url: 'http://user:password@127.0.0.1/' }, 'must not hold a user name'],
  [{ eventTypes: [] }, 'eventTypes'],
  [{ eventTypes: ['order.placed', 'customer.erased'] }, 'eventTypes.1: must be one of'],
  [{ secret: 'mine' }, 'secret'],
])('bad fields are refused by name (%#)', async (fields, detail) => {
  const { endpoint, path } = await subscribe(() => ({ enabled: false }));
  const { url, eventTypes, enabled } = endpoint;
  const refusal = { status: 400, body: { detail: expect.stringContaining(detail) } };
  expect(await shop.staff.post(ENDPOINTS, { url, eventTypes, enabled, ...fields })).toMatchObject(refusal);
  expect(await shop.staff.patch(path, fields)).toMatchObject(refusal);
});

test('a shop has at most 16 endpoints, however many are asked for at once', async () => {
  const { url } = await startReceiver();
  const answers = await Promise.all(
    Array.from({ length: 18 }, () => shop.staff.post(ENDPOINTS, { url, eventTypes: ['order.paid'] })),
  );
  expect(answers.filter(({ status }) => status !== 201).map(({ body }) => body.code)).toEqual([
    'too_many_endpoints',
    'too_many_endpoints',
  ]);
});

test('a delivery outlives a killed instance, and a silent endpoint times out', async () => {
  const { receiver, path } = await subscribe();
  receiver.answer = () => {};
  const { id } = await ok(shop.staff.post(`${path}/test`));
  await eventually(() => expect(receiver.received).toHaveLength(1));

  await shop.instances[0].kill();
  await shop.database.query("UPDATE jobs SET due_at = created_at WHERE state = 'PROCESSING'");
  await shop.addInstance({ WEBHOOK_TIMEOUT_MS: 100 });
  const { attempts } = await ended(id, 'failed');
  expect(attempts.map(({ error }: any) => error)).toEqual(Array(3).fill('No answer within 100 ms.'));
});

test('by default loopback is refused: when it is saved, and by name or address when it is connected to', async () => {
  const byAddress = await subscribe();
  const byName = await subscribe(({ port }) => ({ url: `https://localhost:${port}/hook` }));
  await shop.instances[0].kill();
  await shop.addInstance({ WEBHOOK_ALLOWED_NETWORKS: undefined });

  for (const { receiver, path } of [byAddress, byName]) {
    const { attempts } = await sendTest(path, 'failed');
    expect(attempts[0].error).toContain('WEBHOOK_ALLOWED_NETWORKS');
    expect(receiver.connections).toBe(0);
  }
  const url = `https://127.0.0.1:${byAddress.receiver.port}/`;
  const { body } = await shop.staff.post(ENDPOINTS, { url, eventTypes: ['order.paid'] });
  expect(body.detail).toContain('url: must lead to a public address');
});

test('the audit finds nothing wrong after all this', async () => {
  expect(await ok(shop.staff.get('/v1/admin/audit'))).toMatchObject({ ok: true, violations: [] });
});
