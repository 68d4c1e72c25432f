import { randomBytes } from 'node:crypto';
import { acquireBelongings } from '../support/belongings.js';
import { Client, JWT_SECRET, ok, Shop } from '../support/index.js';
import { startSmtpServer, type SmtpServer } from '../support/smtp-server.js';
import { startSolapi, type Solapi } from '../support/solapi-server.js';
import { WebhookReceiver } from '../support/webhook-receiver.js';

/** What the customer typed, by field. Each value is unique, so that wherever it turns up its source is known. */
const details: Record<string, string> = { phone: '73915528' };
const personal = (field: string) => (details[field] ??= `p${randomBytes(8).toString('hex')}`);
const detailsIn = (text: string) => Object.keys(details).filter((field) => text.includes(details[field]));

let shop: Shop;
let smtp: SmtpServer;
let solapi: Solapi;
let receiver: WebhookReceiver;
let customer: Client;
let ids: Record<string, string>;
let secrets: string[];

beforeAll(async () => {
  [smtp, receiver] = await Promise.all([startSmtpServer(), WebhookReceiver.start()]);
  solapi = await startSolapi(['order_paid.ko', 'order_shipped.ko']);
  shop = await Shop.open({
    ...solapi.settings,
    ...smtp.settings,
    EVENT_TRANSPORT: 'direct',
    LOG_LEVEL: 'debug',
    WEBHOOK_ALLOWED_NETWORKS: '127.0.0.1/32',
  });
  await solapi.approve(shop);
  // An endpoint that takes every type of event is the witness of what events hold.
  const { items } = await ok(shop.staff.get('/v1/admin/webhook-event-types'));
  const subscription = { url: receiver.url, eventTypes: items.map(({ type }) => type) };
  const endpoint = await ok(shop.staff.post('/v1/admin/webhook-endpoints', subscription));

  const email = `${personal('email')}@example.com`;
  const login = { email, password: 'correct horse battery' };
  const profile = { name: personal('name'), phone: `010${details.phone}` };
  const { accessToken, refreshToken } = await ok(
    shop.anonymous.post('/v1/auth/signup', { ...login, ...profile }),
  );
  const { id } = await ok(new Client(shop.url, undefined, accessToken).get('/v1/me'));
  customer = new Client(shop.url, id, accessToken);
  secrets = [
    login.password,
    accessToken,
    refreshToken,
    JWT_SECRET,
    endpoint.secret,
    solapi.settings.SOLAPI_API_SECRET,
  ];

  // Failures are where details leak: a provider quotes the address that it refuses.
  smtp.refuse(email, 451, 550);
  solapi.refuse(profile.phone, '1042');
  await shop.anonymous.post('/v1/auth/login', { email, password: 'wrong' });
  await ok(shop.anonymous.post('/v1/auth/password-reset', { email }));
  // Only the reset's mail becomes a dead letter, so no notice may take its 550.
  await shop.idle();
  smtp.refuse(email, 451, 550);
  await ok(shop.staff.get(`/v1/admin/customers?email=${email}`));
  await shop.anonymous.get(`/v1/nothing/${email}`);

  ids = await acquireBelongings(shop, customer, personal);
  await ok(shop.staff.post(`/v1/admin/claims/${ids.claims}/reject`, { reason: personal('rejection') }));
  await shop.idle();
});

afterAll(async () => {
  await shop.close();
  await smtp.close();
  solapi.close();
  receiver.close();
});

/** Every table of the database, so that a new one cannot be overlooked. */
async function detailsByTable() {
  const found: Record<string, string[]> = {};
  for (const row of await shop.database.query('SHOW TABLES')) {
    const [table] = Object.values<string>(row);
    const rows = await shop.database.query('SELECT * FROM ??', [table]);
    const fields = detailsIn(rows.flatMap(Object.values).map(String).join());
    if (fields.length > 0) found[table] = fields;
  }
  return found;
}

test('after an erasure no table holds anything that the customer typed, and the books balance', async () => {
  expect(detailsIn(JSON.stringify([smtp.mails, solapi.messages]))).toEqual(
    expect.arrayContaining(['email', 'phone']),
  );
  const before = await detailsByTable();
  expect(new Set(Object.values(before).flat())).toEqual(new Set(Object.keys(details)));
  expect(before).not.toHaveProperty('jobs');
  const { total, refundedTotal } = await ok(shop.staff.get(`/v1/admin/orders/${ids.orders}`));

  await ok(customer.delete('/v1/me'));
  await shop.idle();

  expect(await detailsByTable()).toEqual({});
  expect(await ok(shop.staff.get(`/v1/admin/orders/${ids.orders}`))).toMatchObject({ total, refundedTotal });
  expect(await ok(shop.staff.get('/v1/admin/audit'))).toMatchObject({ ok: true, violations: [] });
});

test.each([
  ['logs', '/v1/auth/signup', async () => shop.instances[0].log.join()],
  ['events', 'claim.rejected', async () => JSON.stringify(receiver.received)],
  ['metrics', '/v1/auth/signup', () => ok(shop.staff.get('/metrics'))],
  ['failures', 'DEAD_LETTER', async () => JSON.stringify(await ok(shop.staff.get('/v1/admin/failures')))],
])('%s hold no personal detail or secret', async (_, sign, read) => {
  const text = await read();
  expect(text).toContain(sign);
  expect(detailsIn(text)).toEqual([]);
  expect(secrets.filter((secret) => text.includes(secret))).toEqual([]);
});
