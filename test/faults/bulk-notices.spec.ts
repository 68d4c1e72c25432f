import { eventually, ok, Shop } from '../support/index.js';
import { gate, range } from '../support/rig.js';
import { addPhoneProfiles, phoneOf, startSolapi, type Solapi } from '../support/solapi-server.js';

/** More than one page of buyers, and more batches than run at once. */
const BUYERS = 1100;

let shop: Shop;
let solapi: Solapi;

beforeAll(async () => {
  solapi = await startSolapi(['announcement.ko']);
  shop = await Shop.prepare({ ...solapi.settings, EVENT_TRANSPORT: 'direct' });
  await shop.addInstance({}, { roles: 'api,relay,consumers' });
  await Promise.all([solapi.approve(shop), addPhoneProfiles(shop, BUYERS)]);
});

afterAll(async () => {
  await shop.close();
  solapi.close();
});

test('a worker is killed while Solapi takes its messages, and every buyer still gets exactly one', async () => {
  const { open, opened } = gate();
  solapi.onSend = () => opened;
  const starting = shop.addInstance({}, { roles: 'jobs' });
  const product = await shop.addProduct({ price: 0, stock: BUYERS });
  const items = [{ productId: product.id, quantity: 1 }];
  await Promise.all(
    range(100).map(async (first) => {
      for (let n = first; n < BUYERS; n += 100)
        await ok(shop.customer(`buyer-${n}`).post('/v1/orders', { items }));
    }),
  );
  const worker = await starting;
  const { id } = await ok(
    shop.staff.post('/v1/admin/bulk-notices', {
      title: 'Delay',
      text: 'Two more days.',
      productId: product.id,
    }),
  );

  await eventually(() => expect(solapi.sends).toEqual([500, 500]));
  await worker.kill();
  open();
  await eventually(() => expect(solapi.messages).toHaveLength(1000));
  // Spares the wait for the dead worker's leases.
  await shop.database.query("UPDATE jobs SET due_at = NOW(3) WHERE state = 'PROCESSING'");
  await shop.addInstance({}, { roles: 'jobs' });
  await shop.idle();

  expect(solapi.messages.map(({ to }) => to).sort()).toEqual(range(BUYERS).map(phoneOf));
  expect(await ok(shop.staff.get(`/v1/admin/bulk-notices/${id}`))).toMatchObject({
    status: 'done',
    recipients: BUYERS,
    deliveries: { total: BUYERS, sent: BUYERS },
  });
  expect(await ok(shop.staff.get('/v1/admin/audit'))).toMatchObject({ ok: true, violations: [] });
});
