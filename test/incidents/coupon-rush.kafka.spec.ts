import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { createServer } from 'node:net';
import { json } from 'node:stream/consumers';
import { eventually, ok, Shop, type Client } from '../support/index.js';

const agent = new Agent({ keepAlive: true });
let shop: Shop;

beforeEach(async () => (shop = await Shop.prepare({ KAFKA_SESSION_TIMEOUT_MS: 6000, RELAY_LEASE_MS: 2000 })));
afterEach(() => shop.close());
afterAll(() => agent.destroy());

const addCampaign = (quantity) =>
  ok(
    shop.staff.post('/v1/admin/coupon-campaigns', {
      name: 'Drop',
      quantity,
      discount: { type: 'fixed', amount: 1000 },
    }),
  );
const countsOf = ({ id }) => ok(shop.staff.get(`/v1/admin/coupon-campaigns/${id}`));

/** Over node:http, since fetch would cost more than the server does. */
async function send({ url, token }: Client, method: string, path: string) {
  const sent = request(url + path, { method, agent, headers: { authorization: `Bearer ${token}` } }).end();
  const [response] = await once(sent, 'response');
  const body: any = await json(response);
  if (response.statusCode >= 300) throw new Error(`${response.statusCode} ${JSON.stringify(body)}`);
  return body;
}

const ask = (customer, { id }) => send(customer, 'POST', `/v1/coupon-campaigns/${id}/requests`);
const poll = (customer, { id }) => send(customer, 'GET', `/v1/coupon-requests/${id}`);

/** 200 at a time. */
async function inRush(items, act) {
  const results = [];
  const queue = items.entries();
  const work = async () => {
    for (const [n, item] of queue) results[n] = await act(item, n);
  };
  await Promise.all(Array.from({ length: 200 }, work));
  return results;
}

test('of 20,000 customers on two instances the first 100 win, though a consumer is killed halfway', async () => {
  const apis = await Promise.all([1, 2].map(() => shop.addInstance({}, { roles: 'api,relay' })));
  const campaign = await addCampaign(100);
  const customers = Array.from({ length: 20_000 }, (_, n) => shop.customer().on(apis[n % 2]));

  // Every tenth customer asks both instances at once. Nothing is decided yet, so a position is a place in line.
  let lastAnswered = 0;
  let overtakers = 0;
  const requests = await inRush(customers, async (customer, n) => {
    const ahead = lastAnswered;
    const clients = n % 10 === 0 ? apis.map((api) => customer.on(api)) : [customer];
    const [made, repeat = made] = await Promise.all(clients.map((client) => ask(client, campaign)));
    expect(repeat).toEqual(made);
    if (made.position <= ahead) overtakers += 1;
    lastAnswered = Math.max(lastAnswered, made.position);
    return made;
  });
  expect(overtakers).toBe(0);
  const line = requests
    .map((made, n) => ({ ...made, customer: customers[n] }))
    .sort((a, b) => a.position - b.position);
  expect(line.filter(({ position }, n) => position !== n + 1)).toEqual([]);

  // An uncommitted row under the 51st winner's id stops the consumer with 50 coupons written.
  const obstacle = await shop.database.pool.getConnection();
  await obstacle.beginTransaction();
  await obstacle.query(
    "INSERT INTO coupons (id, campaign_id, customer_id, discount, min_subtotal, issued_at) VALUES (?, '', '', '', 0, NOW())",
    [line[50].id],
  );
  const spy = await shop.database.pool.getConnection();
  await spy.query('SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED');
  const doomed = await shop.addInstance({}, { roles: 'consumers' });
  try {
    await eventually(async () => {
      const [written] = await spy.query('SELECT id FROM coupons WHERE campaign_id = ?', [campaign.id]);
      expect(written).toHaveLength(50);
    });
    await doomed.kill();
    // MySQL would not notice while the session waits for a lock, and its COMMIT has been sent. So that dies too.
    const stuck = () =>
      shop.database.query(
        "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE 'INSERT INTO coupons %'",
      );
    const [session] = await stuck();
    await shop.database.query('KILL ?', [session.id]);
    await eventually(async () => expect(await stuck()).toEqual([]));
  } finally {
    obstacle.destroy();
    spy.destroy();
  }
  expect(await countsOf(campaign)).toMatchObject({ requests: 20_000, waiting: 20_000, issued: 0 });
  expect(await poll(line.at(-1).customer, line.at(-1))).toMatchObject({
    status: 'pending',
    position: 20_000,
  });

  await shop.addInstance({}, { roles: 'consumers,jobs' });
  await eventually(async () => expect(await countsOf(campaign)).toMatchObject({ waiting: 0, issued: 100 }));
  const polled = line.filter(({ position }) => position <= 500 || position % 20 === 0);
  const statuses = await inRush(polled, async (made) => (await poll(made.customer, made)).status);
  expect(statuses).toEqual(polled.map(({ position }) => (position <= 100 ? 'issued' : 'sold_out')));

  const coupons = await shop.database.query('SELECT customer_id FROM coupons');
  const winners = line.slice(0, 100).map(({ customer }) => customer.id);
  expect(new Set(coupons.map((coupon) => coupon.customer_id))).toEqual(new Set(winners));
  await shop.idle();
  expect(await ok(shop.staff.get('/v1/admin/audit'))).toMatchObject({ ok: true, violations: [] });
}, 240_000);

test('requests accepted while Kafka is down are decided in order, after a close and from any one event', async () => {
  const broker = createServer((socket) => socket.destroy())
    .listen(0, '127.0.0.1')
    .unref();
  await once(broker, 'listening');
  const cutOff = await shop.addInstance({ KAFKA_BROKERS: `127.0.0.1:${broker.address().port}` });

  // More winners than one transaction takes, spread over two campaigns.
  const campaigns = [await addCampaign(1050), await addCampaign(1050)];
  const customers = Array.from({ length: 1100 }, () => shop.customer());
  const requests = await inRush(customers, (customer) =>
    Promise.all(campaigns.map((one) => ask(customer, one))),
  );
  expect(await ok(shop.staff.post(`/v1/admin/coupon-campaigns/${campaigns[0].id}/close`))).toMatchObject({
    status: 'closed',
    waiting: 1100,
  });
  await cutOff.kill();
  broker.close();

  // Only each campaign's last event goes out. The others follow once everything is decided.
  await shop.database.query('CREATE TABLE late LIKE outbox');
  await shop.database.query(
    `INSERT INTO late SELECT * FROM outbox
     WHERE id NOT IN (SELECT MAX(outbox.id) FROM outbox JOIN coupon_campaigns AS c ON INSTR(events, c.id) GROUP BY c.id)`,
  );
  await shop.database.query('DELETE FROM outbox WHERE id IN (SELECT id FROM late)');
  await shop.addInstance();
  const expectFirstToHaveWon = async () => {
    for (const [k, campaign] of campaigns.entries()) {
      expect(await countsOf(campaign)).toMatchObject({ waiting: 0, issued: 1050 });
      const coupons = await shop.database.query('SELECT customer_id FROM coupons WHERE campaign_id = ?', [
        campaign.id,
      ]);
      const winners = customers.filter((_, n) => requests[n][k].position <= 1050).map(({ id }) => id);
      expect(new Set(coupons.map((coupon) => coupon.customer_id))).toEqual(new Set(winners));
    }
  };
  await eventually(expectFirstToHaveWon);

  const { affectedRows } = await shop.database.query('INSERT INTO outbox SELECT * FROM late');
  expect(affectedRows).toBeGreaterThan(0);
  await shop.idle();
  await expectFirstToHaveWon();
  expect(await ok(shop.staff.get('/v1/admin/pipeline'))).toMatchObject({ deadLetters: 0 });
  expect(await ok(shop.staff.get('/v1/admin/audit'))).toMatchObject({ ok: true, violations: [] });
});
