import { eventually, ok, Shop } from '../support/index.js';

let shop: Shop;

beforeAll(async () => {
  shop = await Shop.prepare();
  await Promise.all([shop.addInstance(), shop.addInstance({}, { roles: 'api' })]);
});
afterAll(() => shop.close());

const like = ({ id }) => `/v1/products/${id}/like`;
const likesOf = async ({ id }) => (await ok(shop.staff.get(`/v1/admin/stats/products/${id}`))).likes;
const likedBy = async (customer, query = '') =>
  (await ok(customer.get(`/v1/me/likes${query}`))).items.map(({ productId }) => productId);
const archive = ({ id }) => ok(shop.staff.patch(`/v1/admin/products/${id}`, { archived: true }));

test('liking and unliking can be repeated, and count once', async () => {
  const product = await shop.addProduct();
  const [keeper, leaver, stranger] = [shop.customer(), shop.customer(), shop.customer()];
  for (const send of [keeper.put, keeper.put, leaver.put, leaver.delete, leaver.delete, stranger.delete])
    expect((await send(like(product))).status).toBe(204);

  await shop.idle();
  expect(await likesOf(product)).toBe(1);
  expect([await likedBy(keeper), await likedBy(leaver)]).toEqual([[product.id], []]);
});

test('likes and unlikes that race on two instances leave the count equal to the likers', async () => {
  const products = [await shop.addProduct(), await shop.addProduct()];
  const customers = Array.from({ length: 6 }, () => shop.customer());
  const race = async (methodOf: (turn: number) => string) => {
    const answers = await Promise.all(
      Array.from({ length: 144 }, (_, turn) => {
        const customer = customers[Math.floor(turn / 4) % 6].on(shop.instances[turn % 2]);
        return customer.send(methodOf(turn), like(products[Math.floor(turn / 2) % 2]));
      }),
    );
    expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([204]));
    await shop.idle();
    return Promise.all(products.map(likesOf));
  };

  expect(await race(() => 'PUT')).toEqual([6, 6]);
  const counts = await race((turn) => (turn % 5 < 2 ? 'PUT' : 'DELETE'));
  const liked = (await Promise.all(customers.map((customer) => likedBy(customer)))).flat();
  expect(counts).toEqual(products.map(({ id }) => liked.filter((likedId) => likedId === id).length));
  expect(await race(() => 'DELETE')).toEqual([0, 0]);
});

test('a like does not wait for a product that buyers have locked', async () => {
  const product = await shop.addProduct();
  const buyer = await shop.database.pool.getConnection();
  await buyer.beginTransaction();
  await buyer.query('SELECT * FROM products WHERE id = ? FOR UPDATE', [product.id]);
  const { status } = await shop.customer().put(like(product));
  await buyer.rollback();
  buyer.release();
  expect(status).toBe(204);
});

test('an unknown or archived product cannot be liked, but an archived one can be unliked', async () => {
  const product = await shop.addProduct();
  const customer = shop.customer();
  await ok(customer.put(like(product)));
  await archive(product);

  expect((await shop.anonymous.put(like(product))).status).toBe(401);
  expect((await customer.put(like({ id: 'nothing' }))).status).toBe(404);
  expect((await shop.customer().put(like(product))).status).toBe(404);
  expect(await likedBy(customer)).toEqual([]);
  expect((await customer.delete(like(product))).status).toBe(204);
  await shop.idle();
  expect(await likesOf(product)).toBe(0);
});

test("a customer's likes come newest first, a page at a time", async () => {
  const customer = shop.customer();
  const [a, b, c] = await Promise.all(['A', 'B', 'C'].map((name) => shop.addProduct({ name })));
  for (const product of [b, a, c, b]) await ok(customer.put(like(product)));

  const first = await ok(customer.get('/v1/me/likes?limit=2'));
  expect(first.items.map(({ product }) => product.name)).toEqual(['C', 'A']);
  expect(await likedBy(customer, `?cursor=${first.nextCursor}`)).toEqual([b.id]);
  expect(await likedBy(customer, `?productId=${a.id}`)).toEqual([a.id]);
});

test('erasing a customer takes their likes back', async () => {
  const [kept, dropped] = [await shop.addProduct(), await shop.addProduct()];
  const customer = shop.customer();
  for (const liker of [customer, shop.customer()]) await ok(liker.put(like(kept)));
  await ok(customer.put(like(dropped)));
  await ok(customer.delete(like(dropped)));
  await ok(shop.staff.delete(`/v1/admin/customers/${customer.id}`));

  await shop.idle();
  expect([await likesOf(kept), await likesOf(dropped)]).toEqual([1, 0]);
  expect(
    await shop.database.query('SELECT * FROM product_likes WHERE customer_id = ?', [customer.id]),
  ).toEqual([]);
});

test('the audit compares the counts with the likes', async () => {
  const audit = () =>
    eventually(async () => {
      const report = await ok(shop.staff.get('/v1/admin/audit'));
      expect(report.checked).toContain('stats_match_likes');
      return report.violations;
    });
  expect(await audit()).toEqual([]);

  const { id } = await shop.addProduct();
  await shop.database.query("INSERT INTO product_likes VALUES ('uncounted', ?, UUID(), NOW())", [id]);
  expect(await audit()).toMatchObject([
    { invariant: 'stats_match_likes', rows: [{ subject: id, likesOver: -1 }] },
  ]);
});
