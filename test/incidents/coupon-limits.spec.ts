import { eventually, ok, Shop } from '../support/index.js';

let shop: Shop;
beforeAll(async () => {
  shop = await Shop.open();
  await shop.addInstance({}, { roles: 'api' });
});
afterAll(() => shop.close());

const addCampaign = (quantity) =>
  ok(
    shop.staff.post('/v1/admin/coupon-campaigns', {
      name: 'Drop',
      quantity,
      discount: { type: 'fixed', amount: 1000 },
    }),
  );
const countsOf = ({ id }) => ok(shop.staff.get(`/v1/admin/coupon-campaigns/${id}`));
const ask = (customer, { id }) => customer.post(`/v1/coupon-campaigns/${id}/requests`);

/** Whether the customer ends up with a coupon. A refusal at the door is an answer too. */
async function tryToWin(customer, campaign) {
  const { status, body } = await ask(customer, campaign);
  if (body.code === 'sold_out') return false;
  expect(status).toBe(202);
  return eventually(async () => {
    const request = await ok(customer.get(`/v1/coupon-requests/${body.id}`));
    expect(request.status).not.toBe('pending');
    return request.status === 'issued';
  });
}

test.each([
  [100, 10],
  [1000, 100],
])(
  '%i customers ask two instances at once for %i coupons, and exactly that many win',
  async (crowd, quantity) => {
    const campaign = await addCampaign(quantity);
    const customers = Array.from({ length: crowd }, (_, n) => shop.customer().on(shop.instances[n % 2]));
    const won = await Promise.all(customers.map((customer) => tryToWin(customer, campaign)));

    const winners = customers.filter((_, n) => won[n]).map(({ id }) => id);
    const coupons = await shop.database.query('SELECT customer_id FROM coupons WHERE campaign_id = ?', [
      campaign.id,
    ]);
    expect(winners).toHaveLength(quantity);
    expect(new Set(coupons.map((coupon) => coupon.customer_id))).toEqual(new Set(winners));
    expect(await countsOf(campaign)).toMatchObject({ issued: quantity, remaining: 0, waiting: 0 });
  },
);

test('a customer who asks twenty times at once, on two instances, has one request', async () => {
  const [campaign, customer] = [await addCampaign(10), shop.customer()];
  const answers = await Promise.all(
    Array.from({ length: 20 }, (_, n) => ok(ask(customer.on(shop.instances[n % 2]), campaign))),
  );
  expect(new Set(answers.map(({ id }) => id)).size).toBe(1);
  await eventually(async () => expect(await countsOf(campaign)).toMatchObject({ requests: 1, issued: 1 }));
});

test('while issuing fails a request stays pending, and afterwards it wins ahead of a later one', async () => {
  const [campaign, first, second] = [await addCampaign(1), shop.customer(), shop.customer()];
  await shop.database.query(
    "CREATE TRIGGER broken BEFORE INSERT ON coupons FOR EACH ROW SIGNAL SQLSTATE '45000'",
  );
  await ok(ask(first, campaign));
  await eventually(async () => {
    expect(await shop.database.query("SELECT id FROM jobs WHERE kind = 'parked_event'")).toHaveLength(1);
  });
  expect(await ok(ask(first, campaign))).toMatchObject({ status: 'pending', position: 1 });
  expect(await ok(ask(second, campaign))).toMatchObject({ status: 'pending', position: 2 });

  await shop.database.query('DROP TRIGGER broken');
  expect(await Promise.all([tryToWin(second, campaign), tryToWin(first, campaign)])).toEqual([false, true]);
  await shop.idle();
  expect(await ok(shop.staff.get('/v1/admin/audit'))).toMatchObject({ ok: true, violations: [] });
});
