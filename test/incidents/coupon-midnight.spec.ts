import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { eventually, ok, Shop } from '../support/index.js';

const MIDNIGHT = '2026-01-01T00:00:00+09:00';

/** Stops the server's clock a millisecond before midnight. SIGUSR2 moves it on by one. */
const STOPPED_CLOCK = `
  let now = Date.parse('${MIDNIGHT}') - 1;
  process.on('SIGUSR2', () => (now += 1));
  globalThis.Date = new Proxy(Date, { construct: (Real, given) => new Real(...(given.length ? given : [now])) });
  Date.now = () => now;`;

/** The server sets each session to UTC. This proxy changes that statement, so sessions run at UTC+13 instead. */
async function startZoneShifter(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const { hostname, port } = url;
  const shifter = { url: '', shifted: 0 };
  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: hostname, port: Number(port || 3306), noDelay: true });
    client.on('data', (bytes) => {
      const at = bytes.indexOf("time_zone = '+00:00'");
      if (at >= 0) {
        bytes.write("time_zone = '+13:00'", at);
        shifter.shifted += 1;
      }
      server.write(bytes);
    });
    client.on('error', () => undefined).on('close', () => server.destroy());
    server.on('error', () => client.destroy()).pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  url.host = `127.0.0.1:${proxy.address().port}`;
  shifter.url = url.href;
  return shifter;
}

let shop: Shop;
beforeAll(async () => (shop = await Shop.prepare({ EVENT_TRANSPORT: 'direct' })));
afterAll(() => shop.close());

test('a coupon that expires at midnight in Seoul is valid until then, with Node and MySQL in other zones', async () => {
  const shifter = await startZoneShifter(shop.database.url);
  const instance = await shop.addInstance(
    { TZ: 'America/Los_Angeles', DATABASE_URL: shifter.url },
    { nodeArguments: ['--import', `data:text/javascript,${encodeURIComponent(STOPPED_CLOCK)}`] },
  );
  expect(shifter.shifted).toBeGreaterThan(0);

  const product = await shop.addProduct();
  const campaign = await ok(
    shop.staff.post('/v1/admin/coupon-campaigns', {
      name: 'Year end',
      quantity: 10,
      discount: { type: 'fixed', amount: 1000 },
      expiresAt: MIDNIGHT,
    }),
  );
  const ask = (customer) => customer.post(`/v1/coupon-campaigns/${campaign.id}/requests`);
  const couponOf = async (customer) => (await ok(customer.get('/v1/me/coupons'))).items[0];
  const order = async (customer) =>
    customer.post('/v1/orders', {
      items: [{ productId: product.id, quantity: 1 }],
      couponId: (await couponOf(customer)).id,
    });

  const [early, late] = [shop.customer(), shop.customer()];
  for (const customer of [early, late]) await ok(ask(customer));
  await eventually(async () => {
    expect(await couponOf(late)).toMatchObject({
      status: 'available',
      expiresAt: '2025-12-31T15:00:00.000Z',
    });
  });
  expect(await order(early)).toMatchObject({
    status: 201,
    body: { discount: 1000, createdAt: '2025-12-31T14:59:59.999Z' },
  });

  process.kill(instance.pid, 'SIGUSR2');
  await eventually(async () => expect((await couponOf(late)).status).toBe('expired'));
  expect(await order(late)).toMatchObject({
    status: 409,
    body: { code: 'coupon_unavailable', reason: 'expired' },
  });
  expect((await ask(shop.customer())).body.code).toBe('campaign_closed');
  expect((await couponOf(early)).status).toBe('used');
});
