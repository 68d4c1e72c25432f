import { randomUUID } from 'node:crypto';
import { eventually, ok, Shop, type Client } from '../support/index.js';

let shop: Shop;

beforeAll(async () => {
  shop = await Shop.open();
});
afterAll(() => shop.close());

const reviewsOf = ({ id }) => `/v1/products/${id}/reviews`;
const commentsOn = ({ id }) => `/v1/reviews/${id}/comments`;
const comment = (client: Client, review, text = 'Agreed') => ok(client.post(commentsOn(review), { text }));
const listed = async (path: string, client = shop.anonymous) => (await ok(client.get(path))).items;
const ratingOf = async ({ id }) => (await ok(shop.staff.get(`/v1/admin/products/${id}`))).rating;
const hide = (kind: string, { id }, hidden = true) =>
  ok(shop.staff.patch(`/v1/admin/${kind}/${id}`, { hidden }));

async function buy(product, { pay = true } = {}) {
  const customer = shop.customer();
  const order = await ok(customer.post('/v1/orders', { items: [{ productId: product.id, quantity: 1 }] }));
  if (pay) await ok(customer.post(`/v1/orders/${order.id}/payment`, { paymentKey: randomUUID() }));
  return { customer, order };
}

async function reviewed(product, rating = 5) {
  const { customer: author, order } = await buy(product);
  const review = await ok(author.post(reviewsOf(product), { rating, text: 'Light and warm' }));
  return { author, order, review, path: `/v1/reviews/${review.id}` };
}

describe('a review', () => {
  test('needs a payment for the product that was not cancelled', async () => {
    const product = await shop.addProduct();
    const [unpaid, cancelled, other] = [
      await buy(product, { pay: false }),
      await buy(product),
      await buy(await shop.addProduct()),
    ];
    await ok(cancelled.customer.post(`/v1/orders/${cancelled.order.id}/cancel`, {}));
    const body = { rating: 5, text: 'Good' };
    for (const { customer } of [unpaid, cancelled, other])
      expect((await customer.post(reviewsOf(product), body)).body).toMatchObject({
        status: 403,
        code: 'not_purchased',
      });
    expect((await other.customer.post(reviewsOf({ id: 'none' }), body)).status).toBe(404);
  });

  test('is written once, however many are sent together', async () => {
    const product = await shop.addProduct();
    const { customer } = await buy(product);
    const answers = await Promise.all(
      Array.from({ length: 6 }, () => customer.post(reviewsOf(product), { rating: 4, text: 'Good' })),
    );
    const [written, ...refused] = answers.sort((a, b) => a.status - b.status);
    expect(refused.map(({ body }) => body)).toMatchObject(
      refused.map(() => ({ status: 409, code: 'already_reviewed', reviewId: written.body.id })),
    );
    expect(await ratingOf(product)).toEqual({ count: 1, average: 4 });
  });

  test("moves the product's rating as it is written, edited, hidden, shown and deleted", async () => {
    const product = await shop.addProduct();
    const [{ author, review, path }] = await Promise.all(
      [5, 4, 4].map((rating) => reviewed(product, rating)),
    );
    const rating = { count: 3, average: 4.33 };
    await ok(author.put(`/v1/products/${product.id}/like`));
    await eventually(async () => {
      expect(await ok(shop.anonymous.get(`/v1/products/${product.id}`))).toMatchObject({ rating });
      expect(await listed(`/v1/products?q=${product.sku}`)).toMatchObject([{ rating }]);
    });
    expect(await listed('/v1/me/likes', author)).toMatchObject([{ product: { rating } }]);

    expect(await ok(author.patch(path, { rating: 1 }))).toMatchObject({
      text: review.text,
      editedAt: expect.any(String),
    });
    expect(await ratingOf(product)).toEqual({ count: 3, average: 3 });
    for (const _ of [1, 2]) await hide('reviews', review);
    await ok(author.patch(path, { rating: 4 }));
    expect(await ratingOf(product)).toEqual({ count: 2, average: 4 });
    await hide('reviews', review, false);
    expect(await ratingOf(product)).toEqual({ count: 3, average: 4 });
    await comment(shop.customer(), review);
    await ok(author.delete(path));
    expect(await ratingOf(product)).toEqual({ count: 2, average: 4 });
    await ok(author.post(reviewsOf(product), { rating: 1, text: 'Second thoughts' }));
  });

  test('does not wait for a product that buyers have locked', async () => {
    const product = await shop.addProduct();
    const { customer } = await buy(product);
    const buyer = await shop.database.pool.getConnection();
    await buyer.beginTransaction();
    await buyer.query('SELECT * FROM products WHERE id = ? FOR UPDATE', [product.id]);
    const { status } = await customer.post(reviewsOf(product), { rating: 5, text: 'Good' });
    await buyer.rollback();
    buyer.release();
    expect(status).toBe(201);
  });

  test("is its author's alone to change", async () => {
    const { path } = await reviewed(await shop.addProduct());
    for (const client of [shop.customer(), shop.staff]) {
      expect((await client.patch(path, { rating: 1 })).status).toBe(404);
      expect((await client.delete(path)).status).toBe(404);
    }
  });

  test('that is hidden shows to its author and staff only, and cannot be written anew', async () => {
    const product = await shop.addProduct();
    const { author, review, path } = await reviewed(product);
    await comment(author, review);
    await hide('reviews', review);
    const forStaff = (hidden: boolean) =>
      listed(`/v1/admin/reviews?productId=${product.id}&hidden=${hidden}`, shop.staff);

    expect([await listed(reviewsOf(product)), await forStaff(false)]).toEqual([[], []]);
    expect((await shop.anonymous.get(commentsOn(review))).status).toBe(404);
    expect((await author.post(commentsOn(review), { text: 'Why?' })).status).toBe(404);
    expect(await listed('/v1/me/reviews', author)).toMatchObject([{ id: review.id, hidden: true }]);
    expect(await forStaff(true)).toMatchObject([{ id: review.id, authorId: author.id }]);

    await ok(author.delete(path));
    expect([await listed('/v1/me/reviews', author), await forStaff(true)]).toEqual([[], []]);
    expect((await author.post(reviewsOf(product), { rating: 1, text: 'Again' })).body.code).toBe(
      'review_hidden',
    );
  });

  test("is listed newest first, with a masked name and without its author's id", async () => {
    const product = await shop.addProduct();
    const [older, newer] = [await reviewed(product), await reviewed(product)];
    await ok(newer.author.put('/v1/me', { name: '김하늘' }));
    const first = await ok(shop.anonymous.get(`${reviewsOf(product)}?limit=1`));
    expect(first.items).toEqual([{ ...newer.review, authorName: '김**' }]);
    expect(JSON.stringify(first)).not.toContain(newer.author.id);
    expect(await ok(shop.anonymous.get(`${reviewsOf(product)}?cursor=${first.nextCursor}`))).toEqual({
      items: [older.review],
      nextCursor: null,
    });
  });

  test('keeps markup as text, and names the field that it refuses', async () => {
    const product = await shop.addProduct();
    const { author, review, path } = await reviewed(product);
    const text = "<script>alert(1)</script> ' ? :id 😀";
    await ok(author.patch(path, { text }));
    await comment(author, review, text);
    expect([await listed(reviewsOf(product)), await listed(commentsOn(review))]).toMatchObject([
      [{ text }],
      [{ text }],
    ]);

    for (const bad of [
      { rating: 0 },
      { rating: 6 },
      { rating: 4.5 },
      { text: ' ' },
      { text: 'x'.repeat(5001) },
    ]) {
      const { body } = await author.post(reviewsOf(product), { rating: 5, text: 'Good', ...bad });
      expect(body).toMatchObject({ status: 400, errors: [{ field: Object.keys(bad)[0] }] });
    }
    expect((await author.patch(path, {})).status).toBe(400);
    for (const bad of ['', 'x'.repeat(1001)])
      expect((await author.post(commentsOn(review), { text: bad })).status).toBe(400);
  });
});

describe('comments', () => {
  test('come from anyone signed in, and are counted unless hidden or deleted', async () => {
    const product = await shop.addProduct();
    const { author, review } = await reviewed(product);
    const passerBy = shop.customer();
    const [first, second, third] = [
      await comment(passerBy, review),
      await comment(author, review),
      await comment(shop.staff, review),
    ];
    const counted = async () => (await listed(reviewsOf(product)))[0].commentCount;
    const page = await ok(shop.anonymous.get(`${commentsOn(review)}?limit=2`));
    expect([...page.items, ...(await listed(`${commentsOn(review)}?cursor=${page.nextCursor}`))]).toEqual([
      { ...first, authorRole: 'customer' },
      { ...second, authorRole: 'reviewer' },
      { ...third, authorRole: 'staff' },
    ]);

    await Promise.all([1, 2, 3].map(() => hide('review-comments', first)));
    expect([await counted(), await listed(commentsOn(review))]).toEqual([2, [second, third]]);
    expect(
      await listed(`/v1/admin/review-comments?reviewId=${review.id}&hidden=true`, shop.staff),
    ).toMatchObject([{ id: first.id, authorId: passerBy.id }]);
    expect((await passerBy.delete(`/v1/review-comments/${second.id}`)).status).toBe(404);
    await ok(passerBy.delete(`/v1/review-comments/${first.id}`));
    await ok(author.delete(`/v1/review-comments/${second.id}`));
    expect([await counted(), await listed(commentsOn(review))]).toEqual([1, [third]]);
  });

  test('that are resent with their key appear once', async () => {
    const { author, review } = await reviewed(await shop.addProduct());
    const send = (key: string | null) => ok(author.post(commentsOn(review), { text: 'Update' }, { key }));
    const answers = await Promise.all([send('k'), send('k'), send('k'), send(null)]);
    expect(await listed(commentsOn(review))).toHaveLength(2);
    expect(new Set(answers.map(({ id }) => id)).size).toBe(2);
  });
});

test('erasing a customer deletes their reviews and comments, and mends ratings and counts', async () => {
  const product = await shop.addProduct();
  const [leaver, stayer] = [await reviewed(product, 1), await reviewed(product, 5)];
  await comment(leaver.author, stayer.review);
  await comment(stayer.author, leaver.review);
  const kept = await comment(shop.staff, stayer.review);
  await ok(leaver.author.post(`/v1/orders/${leaver.order.id}/cancel`, {}));
  await ok(leaver.author.delete('/v1/me'));

  expect(await listed(reviewsOf(product))).toMatchObject([{ id: stayer.review.id, commentCount: 1 }]);
  expect(await listed(commentsOn(stayer.review))).toEqual([kept]);
  expect(await ratingOf(product)).toEqual({ count: 1, average: 5 });
});

test('the audit passes after all of this, and sees each kind of damage', async () => {
  const { review } = await reviewed(await shop.addProduct());
  await comment(shop.staff, review);
  await shop.idle();
  expect(await ok(shop.staff.get('/v1/admin/audit'))).toMatchObject({ ok: true, violations: [] });

  await shop.database.query('UPDATE reviews SET rating = 1 WHERE id = ?', [review.id]);
  await shop.database.query("UPDATE review_comments SET review_id = 'gone' WHERE review_id = ?", [review.id]);
  const found = JSON.stringify((await shop.staff.get('/v1/admin/audit')).body.violations);
  for (const name of ['ratings', 'comment_counts', 'comments_attached'])
    expect(found).toContain(`review_${name}`);
});
