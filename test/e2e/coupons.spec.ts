import { eventually, ok, Shop } from '../support/index.js';

const CAMPAIGNS = '/v1/admin/coupon-campaigns';
const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();
const fields = { name: 'Opening day', quantity: 2, discount: { type: 'fixed', amount: 1000 } };

let shop: Shop;
beforeAll(async () => (shop = await Shop.open()));
afterAll(() => shop.close());

const addCampaign = (changes = {}) => ok(shop.staff.post(CAMPAIGNS, { ...fields, ...changes }));
const countsOf = ({ id }) => ok(shop.staff.get(`${CAMPAIGNS}/${id}`));
const ask = (customer, { id }) => customer.post(`/v1/coupon-campaigns/${id}/requests`);

async function win(customer, campaign) {
  const { id } = await ok(ask(customer, campaign));
  return eventually(async () => {
    const request = await ok(customer.get(`/v1/coupon-requests/${id}`));
    expect(request.status).toBe('issued');
    return request;
  });
}

async function pagesOf(client, path) {
  const pages = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await ok(client.get(`${path}?limit=2${cursor && `&cursor=${cursor}`}`));
    pages.push(page.items);
    cursor = page.nextCursor;
  }
  return pages;
}

describe('campaigns', () => {
  test('one is created for each idempotency key, and for each request without one', async () => {
    const create = (key, changes = {}) => shop.staff.post(CAMPAIGNS, { ...fields, ...changes }, { key });
    const created = await Promise.all(['launch', 'launch', null, null].map((key) => ok(create(key))));
    expect(created[1]).toEqual(created[0]);
    expect(new Set(created.map(({ id }) => id)).size).toBe(3);
    expect((await create('launch', { quantity: 3 })).body.code).toBe('idempotency_key_reused');
  });

  test('staff create one, and anyone may read its terms but not its counts', async () => {
    const discount = { type: 'percent', percent: 15, maxAmount: 5000 };
    const created = await shop.staff.post(CAMPAIGNS, {
      ...fields,
      name: "첫 구매 '?' 🎉",
      discount,
      minSubtotal: 30_000,
      expiresAt: '2099-01-01T00:00:00+09:00',
    });
    const terms = {
      id: created.body.id,
      name: "첫 구매 '?' 🎉",
      status: 'open',
      quantity: 2,
      remaining: 2,
      discount,
      minSubtotal: 30_000,
      opensAt: null,
      closesAt: null,
      expiresAt: '2098-12-31T15:00:00.000Z',
    };
    expect(created).toMatchObject({ status: 201, body: { ...terms, issued: 0, used: 0, requests: 0 } });
    expect(await countsOf(terms)).toEqual(created.body);
    expect(await ok(shop.anonymous.get(`/v1/coupon-campaigns/${terms.id}`))).toEqual(terms);
  });

  test.each([
    ['name', { name: ' ' }],
    ['quantity', { quantity: 0 }],
    ['quantity', { quantity: 1.5 }],
    ['discount.type', { discount: { type: 'free' } }],
    ['discount.amount', { discount: { type: 'fixed', amount: 0 } }],
    ['discount.percent', { discount: { type: 'percent', percent: 101 } }],
    ['discount.percent', { discount: { type: 'percent', percent: 12.5 } }],
    ['discount', { discount: { type: 'percent', percent: 10, max: 5000 } }],
    ['minSubtotal', { minSubtotal: -1 }],
    ['expiresAt', { expiresAt: '2099-01-01T00:00:00' }],
    ['closesAt', { opensAt: inHours(2), closesAt: inHours(1) }],
    ['expiresAt', { opensAt: inHours(2), expiresAt: inHours(1) }],
  ])('a bad %s is named (%#)', async (field, changes) => {
    expect(await shop.staff.post(CAMPAIGNS, { ...fields, ...changes })).toMatchObject({
      status: 400,
      body: { code: 'invalid_request', errors: [{ field }] },
    });
  });

  test('the list pages through all of them, newest first', async () => {
    const added = [await addCampaign(), await addCampaign(), await addCampaign()];
    const listed = (await pagesOf(shop.staff, CAMPAIGNS)).flat();
    expect(listed.slice(0, 3)).toEqual(added.reverse());
    expect(listed).toHaveLength((await shop.database.query('SELECT id FROM coupon_campaigns')).length);
  });

  test('only staff manage them, and asking needs a token', async () => {
    const campaign = await addCampaign();
    expect((await shop.customer().post(CAMPAIGNS, fields)).status).toBe(403);
    expect((await shop.customer().post(`${CAMPAIGNS}/${campaign.id}/close`)).status).toBe(403);
    expect((await ask(shop.anonymous, campaign)).status).toBe(401);
  });

  test('an unknown one is not found', async () => {
    const answers = await Promise.all([
      shop.staff.get(`${CAMPAIGNS}/none`),
      shop.staff.post(`${CAMPAIGNS}/none/close`),
      shop.anonymous.get('/v1/coupon-campaigns/none'),
      ask(shop.customer(), { id: 'none' }),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([404, 404, 404, 404]);
  });
});

describe('requests', () => {
  test('a request is pending, then issued, and its coupon is listed', async () => {
    const [campaign, customer] = [await addCampaign(), shop.customer()];
    const answer = await ask(customer, campaign);
    expect(answer).toMatchObject({ status: 202, body: { status: 'pending', position: 1 } });

    const request = await win(customer, campaign);
    expect(request.id).toBe(answer.body.id);
    expect(request).not.toHaveProperty('position');
    expect((await ok(customer.get('/v1/me/coupons'))).items).toMatchObject([
      { id: request.couponId, campaignId: campaign.id, campaignName: 'Opening day', status: 'available' },
    ]);
    expect(await countsOf(campaign)).toMatchObject({ issued: 1, used: 0, remaining: 1, waiting: 0 });
  });

  test("another customer's request and coupons are out of sight", async () => {
    const { id } = await win(shop.customer(), await addCampaign());
    const other = shop.customer();
    expect((await other.get(`/v1/coupon-requests/${id}`)).status).toBe(404);
    expect(await ok(other.get('/v1/me/coupons'))).toEqual({ items: [], nextCursor: null });
  });

  test('ids that differ in case are different customers', async () => {
    const campaign = await addCampaign();
    const [lower, upper] = await Promise.all(['kim', 'Kim'].map((id) => win(shop.customer(id), campaign)));
    expect(lower.couponId).not.toBe(upper.couponId);
  });

  test('a customer pages through their coupons, newest first', async () => {
    const customer = shop.customer();
    const ids = [];
    for (let n = 0; n < 3; n += 1) ids.unshift({ id: (await win(customer, await addCampaign())).couponId });
    expect(await pagesOf(customer, '/v1/me/coupons')).toMatchObject([ids.slice(0, 2), ids.slice(2)]);
  });

  test.each([
    ['campaign_not_open', 'scheduled', { opensAt: inHours(1) }],
    ['campaign_closed', 'closed', { closesAt: inHours(-1) }],
    ['campaign_closed', 'closed', { expiresAt: inHours(-1) }],
  ])('%s refuses a campaign that is %s (%#)', async (code, status, times) => {
    const campaign = await addCampaign(times);
    expect(await ask(shop.customer(), campaign)).toMatchObject({ status: 409, body: { code } });
    expect(await countsOf(campaign)).toMatchObject({ status, requests: 0 });
  });

  test('closing is repeatable, refuses newcomers and leaves winners their coupons', async () => {
    const [campaign, winner] = [await addCampaign(), shop.customer()];
    const request = await win(winner, campaign);
    const close = () => ok(shop.staff.post(`${CAMPAIGNS}/${campaign.id}/close`));

    const closed = await close();
    expect(closed).toMatchObject({ status: 'closed', closedAt: expect.any(String), issued: 1 });
    expect(await close()).toEqual(closed);
    expect((await ask(shop.customer(), campaign)).body.code).toBe('campaign_closed');
    expect(await ok(ask(winner, campaign))).toEqual(request);
    expect((await ok(winner.get('/v1/me/coupons'))).items).toMatchObject([{ status: 'available' }]);
  });

  test('once sold out, newcomers and repeats are answered while the campaign is locked by someone else', async () => {
    const [campaign, winner] = [await addCampaign({ quantity: 1 }), shop.customer()];
    const request = await win(winner, campaign);

    const holder = await shop.database.pool.getConnection();
    try {
      await holder.beginTransaction();
      await holder.query('SELECT id FROM coupon_campaigns WHERE id = ? FOR UPDATE', [campaign.id]);
      expect(await ask(shop.customer(), campaign)).toMatchObject({ status: 409, body: { code: 'sold_out' } });
      expect(await ask(winner, campaign)).toMatchObject({ status: 202, body: request });
    } finally {
      holder.destroy();
    }
    expect(await countsOf(campaign)).toMatchObject({ status: 'sold_out', remaining: 0, requests: 1 });
  });
});

describe('the audit', () => {
  const audit = () => ok(shop.staff.get('/v1/admin/audit'));
  let campaign;
  beforeAll(async () => {
    await win(shop.customer(), (campaign = await addCampaign()));
    await shop.idle();
  });

  test.each([
    ['coupon_tickets', 'coupon_campaigns', 'id', 'accepted = accepted + 1', 'accepted = accepted - 1'],
    ['coupon_requests_answered', 'coupon_campaigns', 'id', 'decided = 0', 'decided = 1'],
    ['coupon_winners', 'coupon_requests', 'campaign_id', 'ticket = 3', 'ticket = 1'],
    ['coupon_counts', 'coupons', 'campaign_id', "order_id = 'none'", 'order_id = NULL'],
  ])('%s notices damage to %s', async (name, table, key, damage, repair) => {
    const set = (change) =>
      shop.database.query(`UPDATE ${table} SET ${change} WHERE ${key} = ?`, [campaign.id]);
    await set(damage);
    const damaged = await audit();
    await set(repair);
    expect(JSON.stringify(damaged.violations)).toContain(`"${name}"`);
    expect(await audit()).toMatchObject({ ok: true, violations: [] });
  });
});
