import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openStream } from '../support/event-stream.js';
import { Client, eventually, ok, type Shop } from '../support/index.js';
import type { SmtpServer } from '../support/smtp-server.js';
import type { History, Visit } from './every-route.js';

/** Times `work` under a name. */
export type Timer = <T>(name: string, work: () => Promise<T>) => Promise<T>;

/** The routes that need a mail, a file, a failure or a gateway's webhook. */
export async function visitRarities(shop: Shop, history: History, visit: Visit, smtp: SmtpServer) {
  const { staff, anonymous } = shop;
  const login = { email: `${randomUUID()}@example.com`, password: randomUUID() };
  const { accessToken } = await ok(anonymous.post('/v1/auth/signup', login));
  await visit(anonymous, 'POST /v1/auth/password-reset', [], { email: login.email });
  const token = await eventually(() => /#token=(\S+)/.exec(smtp.mailsTo(login.email)[0]!.text)![1]);

  const customer = new Client(shop.url, undefined, accessToken);
  const id = await addPaidOrder(customer, history);
  const news = { eventType: 'PAYMENT_STATUS_CHANGED', data: { orderId: id, paymentKey: id } };
  await visit(anonymous, 'POST /v1/payment-webhooks/{gateway}', ['toss'], news);
  await visit(staff, 'POST /v1/admin/shipments/import', [], trackingFile(id));
  await visit(staff, 'POST /v1/admin/products/import', [], productFile());
  await visit(staff, 'GET /v1/admin/orders/export?customerId={id}', [history.customer.id!]);

  await shop.idle();
  const [notice] = (await ok(customer.get('/v1/me/notifications'))).items;
  await visit(staff, 'POST /v1/admin/notifications/{id}/resend', [notice.id], {});
  await visit(anonymous, 'POST /v1/auth/password-reset/confirm', [], { token, newPassword: randomUUID() });

  const retried = await addDeadLetter(shop);
  await visit(staff, 'GET /v1/admin/failures/{id}', [retried]);
  await visit(staff, 'POST /v1/admin/failures/{id}/retry', [retried], {});
  await visit(staff, 'POST /v1/admin/failures/{id}/discard', [await addDeadLetter(shop)], {});
}

/** Each is timed until the server has accepted it. */
export async function openStreams({ staff }: Shop, { order }: History, timed: Timer) {
  for (const route of ['/v1/chat/rooms/{id}/stream', '/v1/admin/chat/inbox/stream', '/v1/admin/stats/live'])
    (await timed(`GET ${route}`, () => openStream(staff, route.replace('{id}', order.id)))).close();
}

/** By name, each command that ends by itself, with what it needs made ready in `directory`. */
export async function prepareCommands(shop: Shop, history: History, directory: string) {
  const file = (name: string) => join(directory, `${name}.csv`);
  await writeFile(file('products'), productFile());
  await writeFile(file('tracking'), trackingFile(await addPaidOrder(shop.customer(), history)));
  const [retried, discarded] = [await addDeadLetter(shop), await addDeadLetter(shop)];
  return Object.entries({
    pipeline: [],
    'failures list': [],
    'failures show': [retried],
    'failures retry': [retried],
    'failures discard': [discarded],
    'failures retry-due': [],
    'failures actions': [],
    'products import': [file('products')],
    'shipments import': [file('tracking')],
    'orders export': [file('orders'), '--customer-id', history.customer.id!],
    'staff create': ['--email', `${randomUUID()}@example.com`],
    token: ['--sub', 'someone'],
  });
}

const productFile = () => Buffer.from(`sku,name,price,stock\n${randomUUID()},Scarf,900,9\n`);
const trackingFile = (orderId: string) =>
  Buffer.from(`order,carrier,tracking\n${orderId},Post,T${orderId}\n`);

async function addPaidOrder(customer: Client, { bestSeller }: History): Promise<string> {
  const items = [{ productId: bestSeller.id, quantity: 1 }];
  const shippingAddress = { name: 'Recipient', line1: '1 Sample Road' };
  const { id } = await ok(customer.post('/v1/orders', { items, shippingAddress }));
  await ok(customer.post(`/v1/orders/${id}/payment`, { paymentKey: id }));
  return id;
}

/** Of a refund that does not exist, so a retry has nothing to do. */
async function addDeadLetter({ database }: Shop) {
  const id = randomUUID();
  await database.query(
    `INSERT INTO jobs (id, kind, state, payload, runs, failures, history, created_at, updated_at)
     VALUES (?, 'refund', 'DEAD_LETTER', ?, 1, 1, '[]', UTC_TIMESTAMP(), UTC_TIMESTAMP())`,
    [id, JSON.stringify({ refundId: id, orderId: id, amount: 1 })],
  );
  return id;
}
