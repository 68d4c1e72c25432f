import { Database, Transactions } from '@openrun/database';
import { eventually, ok, Shop } from '../support/index.js';
import { expectCount, gate, notes, range, Rig } from '../support/rig.js';
import { addPhoneProfiles, phoneOf, startSolapi, type Solapi } from '../support/solapi-server.js';
import { expectSold } from '../support/traffic.js';

const NOTICES = 500;
const CALLS_AT_ONCE = 8;

let shop: Shop;
let solapi: Solapi;
let rig: Rig;

beforeAll(async () => {
  solapi = await startSolapi(['order_paid.ko'], { latencyMs: 500 });
  [shop, rig] = await Promise.all([
    Shop.open({ ...solapi.settings, CONSUMERS_POOL_SIZE: 2, JOBS_POOL_SIZE: 2 }),
    Rig.open({ CONSUMERS_POOL_SIZE: 2 }),
  ]);
  await Promise.all([solapi.approve(shop), addPhoneProfiles(shop, NOTICES)]);
});

afterAll(async () => {
  await Promise.all([shop.close(), rig.close()]);
  solapi.close();
});

test('500 notices pass through pools of 2 to a slow provider, which holds no connection', async () => {
  const product = await shop.addProduct({ price: 0, stock: NOTICES });
  const buy = (n: number) =>
    ok(shop.customer(`buyer-${n}`).post('/v1/orders', { items: [{ productId: product.id, quantity: 1 }] }));

  // Four times as many calls are open as there are connections.
  const { open, opened } = gate();
  solapi.onSend = () => opened;
  for (const n of range(CALLS_AT_ONCE)) {
    await buy(n);
    await eventually(() => expect(solapi.sends).toHaveLength(n + 1));
  }
  await eventually(async () => {
    const metrics = await ok(shop.staff.get('/metrics'));
    for (const pool of ['consumers', 'jobs']) expect(metrics).toContain(`{pool="${pool}",state="in_use"} 0`);
  });
  open();

  await Promise.all(range(NOTICES).slice(CALLS_AT_ONCE).map(buy));
  await expectSold(shop, product, NOTICES);
  expect(solapi.messages.map(({ to }) => to).sort()).toEqual(range(NOTICES).map(phoneOf));
  await expectCount(shop, "notice_deliveries WHERE status = 'sent' AND attempts = 1", NOTICES);
  // A wait for a connection that ran out would have been noted on its job, or logged by its consumer.
  await expectCount(shop, "jobs WHERE history <> '[]'", 0);
  const log = shop.instances[0]!.log.filter((line) => !line.includes('Kafka is unreachable'));
  expect(log.filter((line) => /"level":"error"|outage|Parked/.test(line))).toEqual([]);
});

test.each([
  ['transaction', () => rig.get(Transactions).run((tx) => tx.query('SELECT 1'))],
  ['query', () => rig.get(Database).query('SELECT 1')],
])('a handler that starts a second %s is stopped at once, and told what to do', async (key, ask) => {
  let refusal: unknown;
  rig.onNotes = () => ask().catch((error) => (refusal = error));
  await rig.publish(notes(key, 1));
  await eventually(() => expect(String(refusal)).toMatch(/second connection.*`tx`/s));
});
