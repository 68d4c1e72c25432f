import { eventually, ok, Shop } from '../support/index.js';

let shop: Shop;
beforeAll(async () => {
  shop = await Shop.open();
});
afterAll(() => shop.close());

test('an idle shop reports zeros and a clean audit', async () => {
  await eventually(async () =>
    expect(await ok(shop.staff.get('/v1/admin/pipeline'))).toMatchObject({
      outboxPending: 0,
      consumerLag: 0,
      jobsPending: 0,
      brokerReachable: true,
      unownedLanes: [],
    }),
  );
  expect(await ok(shop.staff.get('/v1/admin/audit'))).toMatchObject({ ok: true, violations: [] });
});
