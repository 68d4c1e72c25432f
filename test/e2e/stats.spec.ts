import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { get } from 'node:http';
import { eventually, ok, Shop, writeToOutbox, type Instance } from '../support/index.js';
import { TcpProxy } from '../support/tcp-proxy.js';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** Kathmandu is 5:45 ahead of UTC all year. */
const OFFSET = 5 * HOUR + 45 * MINUTE;
const TODAY = Math.floor((Date.now() + OFFSET) / DAY) * DAY - OFFSET;

let shop: Shop;
let proxy: TcpProxy;
/** Serves the API only, and reaches MySQL through the proxy. */
let front: Instance;

beforeAll(async () => {
  shop = await Shop.open({
    CURRENCY: 'USD',
    SHOP_TIME_ZONE: 'Asia/Kathmandu',
    RANKINGS_CACHE_MS: 50,
    SHIPPING_FEE: 3000,
  });
  proxy = await TcpProxy.start(Number(new URL(shop.database.url).port));
  front = await shop.addInstance({ DATABASE_URL: proxy.through(shop.database.url) }, { roles: 'api' });
});
afterAll(async () => {
  await shop.close();
  await proxy.close();
});

const iso = (time: number) => new Date(time).toISOString();
const ask = (path: string, query = {}) =>
  shop.staff.get(`/v1/admin/stats/${path}?${new URLSearchParams(query)}`);
const stats = (path: string, query = {}) => ok(ask(path, query));
const lifetime = ({ id }) => stats(`products/${id}`);
const view = ({ id }, instance: { url: string } = shop) =>
  shop.anonymous.on(instance).get(`/v1/products/${id}`);
const viewsReach = (product, views: number) =>
  eventually(async () => expect((await lifetime(product)).views).toBe(views));
const archive = ({ id }) => ok(shop.staff.patch(`/v1/admin/products/${id}`, { archived: true }));

async function order(lines: [{ id: string }, number][], { pay = true } = {}) {
  const customer = shop.customer();
  const items = lines.map(([{ id }, quantity]) => ({ productId: id, quantity }));
  const { id } = await ok(customer.post('/v1/orders', { items }));
  if (pay) await ok(customer.post(`/v1/orders/${id}/payment`, { paymentKey: randomUUID() }));
  return { cancel: (body = {}) => ok(customer.post(`/v1/orders/${id}/cancel`, body)) };
}

/** Events that were held up since the given times, and reach the consumer only now. */
async function viewedAt({ id }, ...views: [time: number, count: number][]) {
  const event = { type: 'product.viewed', topic: 'views', key: id };
  await writeToOutbox(
    shop.database,
    views.map(([time, count]) => ({ ...event, time, data: { productId: id, count } })),
  );
  await shop.idle();
}

const filed = ({ id }) =>
  eventually(async () =>
    expect(await shop.database.query('SELECT * FROM stats_tallies WHERE subject = ?', [id])).toEqual([]),
  );

describe('sales', () => {
  let shoe, sock;

  beforeAll(async () => {
    shoe = await shop.addProduct({ name: 'Shoe', price: 10_000 });
    sock = await shop.addProduct({ name: '=1+1', price: 500 });
    const both = await order([
      [shoe, 3],
      [sock, 9],
    ]);
    await both.cancel({ items: [{ productId: shoe.id, quantity: 1 }] });
    await (await order([[shoe, 2]], { pay: false })).cancel();
    await Promise.all(Array.from({ length: 8 }, (_, turn) => view(shoe, shop.instances[turn % 2])));
    await viewsReach(shoe, 8);
    await shop.idle();
  });

  test("a product's revenue is what was paid for it, less refunds", async () => {
    expect(await lifetime(shoe)).toEqual({
      views: 8,
      likes: 0,
      ordersPlaced: 2,
      ordersPaid: 1,
      linesOrdered: 2,
      linesPaid: 1,
      unitsOrdered: 5,
      unitsPaid: 3,
      unitsCancelled: 3,
      unitsReturned: 0,
      revenue: 20_000,
    });
  });

  test('the shop counts an order of two products once, and leaves shipping out', async () => {
    expect(await stats('shop')).toMatchObject({
      ordersPlaced: 2,
      ordersPaid: 1,
      linesOrdered: 3,
      unitsOrdered: 14,
      revenue: 24_500,
    });
  });

  test('every stage of the funnel counts products, not orders or units', async () => {
    expect(await stats('funnel')).toMatchObject({ viewed: 8, ordered: 3, paid: 2, orderedPerView: 3 / 8 });
    expect(await stats('funnel', { productId: sock.id, from: iso(TODAY) })).toMatchObject({
      viewed: 0,
      ordered: 1,
      paid: 1,
      orderedPerView: null,
      paidPerOrdered: 1,
    });
  });

  test('top products go by the measure asked for, and leave out those with none of it', async () => {
    const names = async (query) => (await stats('top', query)).items.map(({ name }) => name);
    expect(await names({})).toEqual(['Shoe', '=1+1']);
    expect(await names({ measure: 'unitsPaid', from: iso(TODAY) })).toEqual(['=1+1', 'Shoe']);
    expect(await names({ measure: 'unitsPaid', limit: 1 })).toEqual(['=1+1']);
    expect(await names({ measure: 'views' })).toEqual(['Shoe']);
    expect(await names({ to: iso(TODAY) })).toEqual([]);
  });

  test('the export has a row for every product, and no formula', async () => {
    await shop.database.query(
      'INSERT INTO products (id, sku, name, price, stock, archived, created_at, named_at) VALUES ?',
      [
        Array.from({ length: 600 }, (_, n) => [
          randomUUID(),
          `plain-${n}`,
          'Plain',
          1,
          0,
          0,
          new Date(),
          new Date(),
        ]),
      ],
    );
    const { body, headers } = await ask('products.csv');
    const rows = body.trimEnd().split('\r\n');
    expect(headers.get('content-type')).toBe('text/csv; charset=utf-8');
    expect(rows[0]).toMatch(/^productId,sku,name,views,.*,revenue,currency$/);
    expect(rows).toContain(`${sock.id},${sock.sku},'=1+1,0,0,1,1,1,1,9,9,0,0,45,USD`);
    expect([rows.length, new Set(rows).size]).toEqual([603, 603]);
  });

  test('best sellers show no sales figures, and no unpaid, refunded or archived product', async () => {
    const [held, refunded] = [await shop.addProduct(), await shop.addProduct()];
    await order([[held, 50]], { pay: false });
    await (await order([[refunded, 50]])).cancel();
    await shop.idle();
    const best = async () => (await ok(shop.anonymous.get('/v1/rankings/best-sellers'))).items;
    expect(await best()).toEqual([
      { rank: 1, productId: sock.id, name: '=1+1', price: 500 },
      { rank: 2, productId: shoe.id, name: 'Shoe', price: 10_000 },
    ]);

    await archive(sock);
    await eventually(async () => expect(await best()).toMatchObject([{ rank: 1, productId: shoe.id }]));
  });

  test('the most liked show their likes, and no archived product', async () => {
    const gone = await shop.addProduct();
    for (const { id } of [shoe, gone, gone]) await ok(shop.customer().put(`/v1/products/${id}/like`));
    await archive(gone);
    await shop.idle();
    expect(await ok(shop.anonymous.get('/v1/rankings/most-liked'))).toEqual({
      items: [{ rank: 1, productId: shoe.id, name: 'Shoe', price: 10_000, likes: 1 }],
      nextCursor: null,
    });
  });
});

describe('time', () => {
  /** Between 3 and 27 hours ago, so that the minutes after it are both past and kept. */
  const midnight = Date.now() - TODAY > 3 * HOUR ? TODAY : TODAY - DAY;
  let product;

  beforeAll(async () => {
    product = await shop.addProduct();
    await viewedAt(
      product,
      [midnight - 5 * DAY, 1000],
      [midnight - 1, 100],
      [midnight, 1],
      [midnight + 61 * MINUTE, 10],
    );
  });

  const series = async (interval: string, from: number, to: number) => {
    const { points } = await stats('series', {
      productId: product.id,
      interval,
      from: iso(from),
      to: iso(to),
    });
    return points.map(({ start, views }) => [Date.parse(start) - midnight, views]);
  };
  const viewsBetween = async (from: number, to: number) =>
    (await stats('summary', { productId: product.id, from: iso(from), to: iso(to) })).views;

  test("late events count at their own time, in the shop's days and hours, before and after they are filed", async () => {
    for (const ready of [() => undefined, filed]) {
      await ready(product);
      expect(await series('day', midnight - 2 * DAY, midnight + DAY)).toEqual([
        [-2 * DAY, 0],
        [-DAY, 100],
        [0, 11],
      ]);
      expect(await series('hour', midnight - 1, midnight + 3 * HOUR)).toEqual([
        [-HOUR, 100],
        [0, 1],
        [HOUR, 10],
        [2 * HOUR, 0],
      ]);
      expect(await series('minute', midnight, midnight + 2 * MINUTE)).toEqual([
        [0, 1],
        [MINUTE, 0],
      ]);
      expect(await viewsBetween(midnight - 6 * DAY, midnight + 61 * MINUTE)).toBe(1101);
      expect(await viewsBetween(midnight + MINUTE, midnight + 62 * MINUTE)).toBe(10);
      expect((await lifetime(product)).views).toBe(1111);
    }
  });

  test('a range whose minutes are no longer kept is widened to hours, and says so', async () => {
    const hour = midnight - 5 * DAY;
    expect(
      await stats('summary', { from: iso(hour + 10 * MINUTE), to: iso(hour + 20 * MINUTE) }),
    ).toMatchObject({
      from: iso(hour),
      to: iso(hour + HOUR),
      views: 1000,
    });
  });

  test("a series downloads with the shop's own clock", async () => {
    const { body } = await ask('series.csv', {
      productId: product.id,
      interval: 'day',
      from: iso(midnight),
      to: iso(midnight + DAY),
    });
    const date = iso(midnight + OFFSET).slice(0, 10);
    expect(body.split('\r\n').slice(1)).toEqual([
      `${iso(midnight)},${date} 00:00,11,0,0,0,0,0,0,0,0,0,0,USD`,
      '',
    ]);
  });

  test.each([
    ['minute', 60],
    ['hour', 24],
    ['day', 30],
  ])('a series by %s has %d points unless a range is given', async (interval, count) => {
    expect((await stats('series', { interval })).points).toHaveLength(count);
  });
});

test.each([
  [
    'series',
    { interval: 'minute', from: iso(TODAY), to: '9000-01-01T00:00:00Z' },
    400,
    'at most 1500 points',
  ],
  ['series', { interval: 'minute', from: iso(TODAY - 3 * DAY) }, 400, 'kept for 2 days'],
  ['series.csv', { interval: 'week' }, 400, 'interval'],
  ['products.csv', { from: iso(TODAY), to: iso(TODAY) }, 400, 'must be before'],
  ['top', { measure: 'profit' }, 400, 'measure'],
  ['funnel', { from: 'yesterday' }, 400, 'from'],
  ['summary', { productId: 'nothing' }, 404, 'no such product'],
  ['products/shop', {}, 404, 'no such product'],
])('refuses %s with %j', async (path, query, status, cause) => {
  expect(await ask(path, query)).toMatchObject({ status, body: { detail: expect.stringContaining(cause) } });
});

describe('the live stream', () => {
  const requests = [];

  async function watch() {
    const headers = { authorization: `Bearer ${shop.staff.token}` };
    const request = get(`${front.url}/v1/admin/stats/live`, { headers });
    requests.push(request);
    const [response] = await once(request, 'response');
    let text = '';
    response.on('data', (chunk) => (text += chunk));
    return () => JSON.parse([...text.matchAll(/^event: stats\ndata: (.*)\n\n/gm)].at(-1)[1]);
  }

  test('is for staff', async () => {
    expect((await shop.customer().get('/v1/admin/stats/live')).status).toBe(403);
  });

  test("shows another instance's sale, with one poll for all watchers and none once they have left", async () => {
    let polls = 0;
    proxy.onRequest = (chunk) => void (polls += Number(chunk.includes('FROM stats_totals')));
    const product = await shop.addProduct({ price: 700 });
    const { revenue } = await stats('shop');

    const began = Date.now();
    const watchers = await Promise.all(Array.from({ length: 20 }, watch));
    await eventually(() => watchers.forEach((latest) => expect(latest().lifetime.revenue).toBe(revenue)));
    await order([[product, 1]]);
    await eventually(() =>
      watchers.forEach((latest) => expect(latest().lifetime.revenue).toBe(revenue + 700)),
    );
    expect(polls).toBeGreaterThan(0);
    expect(polls).toBeLessThanOrEqual(2 + (Date.now() - began) / 1000);

    // Views are sent on the same one-second beat as the poll, so each one that arrives marks a beat.
    const beat = async (views: number) => {
      await view(product, front);
      await viewsReach(product, views);
      return polls;
    };
    for (const request of requests) request.destroy();
    await beat(1);
    expect(await beat(2)).toBe(await beat(3));
  });
});

test('views of an unknown or archived product count for nothing, and the last ones are sent at shutdown', async () => {
  const [product, archived] = [await shop.addProduct(), await shop.addProduct()];
  await archive(archived);
  const { views } = await stats('shop');
  for (const hidden of [archived, { id: 'nothing' }]) expect((await view(hidden, front)).status).toBe(404);
  await view(product, front);
  expect(await front.stop()).toBe(0);

  await shop.idle();
  expect([(await lifetime(product)).views, (await stats('shop')).views]).toEqual([1, views + 1]);
});

test('the audit passes, and names each figure that is then falsified', async () => {
  const broken = () =>
    eventually(async () => {
      const { skipped, violations } = await ok(shop.staff.get('/v1/admin/audit'));
      expect(skipped).toEqual([]);
      return violations.map(({ invariant }) => invariant);
    });
  expect(await broken()).toEqual([]);

  // Only old buckets, since filing may add one for the current hour at any moment.
  const old = new Date(Date.now() - 2 * HOUR);
  const falsify = (grain: string, change: string) =>
    shop.database.query(`UPDATE stats_buckets SET ${change} WHERE grain = ? AND start < ?`, [grain, old]);
  await falsify('hour', 'views = views + 1');
  expect(await broken()).toEqual(['stats_hours_add_up', 'stats_minutes_add_up']);
  await falsify('hour', 'views = views - 1');
  await shop.database.query(
    'UPDATE stats_totals SET revenue = revenue + IF(subject = "shop", 0, 1), orders_paid = orders_paid + 1',
  );
  expect(await broken()).toEqual([
    'stats_match_orders',
    'stats_count_orders',
    'stats_products_add_up',
    'stats_days_add_up',
  ]);
});
