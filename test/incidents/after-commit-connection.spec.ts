import { Inject, Injectable } from '@nestjs/common';
import { AfterCommit, Transactions, type EventOf } from '@openrun/database';
import { ok, Shop, type Client } from '../support/index.js';
import { expectCount, Noted, range, Rig } from '../support/rig.js';

const USERS = 112;

@Injectable()
class WritingListener {
  constructor(@Inject(Transactions) private readonly transactions: Transactions) {}

  @AfterCommit(Noted)
  write([{ data }]: EventOf<typeof Noted>[]) {
    return this.transactions.run((tx) =>
      tx.execute("INSERT INTO effects (note_key, n) VALUES ('notice', ?)", [data.n]),
    );
  }
}

test.each([5, 1])(
  'with a pool of %i, 112 transactions each have an AFTER_COMMIT listener that writes',
  async (size) => {
    const rig = await Rig.open({ API_POOL_SIZE: size }, { roles: ['api'], providers: [WritingListener] });
    try {
      await Promise.all(range(USERS).map((n) => rig.publish([{ key: 'comment', n }])));
      await expectCount(rig, 'effects', USERS);
      expect(new Set(await rig.effectsOf('notice'))).toEqual(new Set(range(USERS)));
    } finally {
      await rig.close();
    }
  },
);

describe('comments on a review', () => {
  let shop: Shop;

  beforeAll(async () => {
    shop = await Shop.prepare({ EVENT_TRANSPORT: 'direct' });
  });
  afterEach(() => Promise.all(shop.instances.map((instance) => instance.stop())));
  afterAll(() => shop.close());

  /** The author comments too, which must not notify them. Resolves to the ids of the others' comments. */
  async function commentAtOnce() {
    const [author, product] = [shop.customer(), await shop.addProduct()];
    const order = await ok(author.post('/v1/orders', { items: [{ productId: product.id, quantity: 1 }] }));
    await ok(author.post(`/v1/orders/${order.id}/payment`, { paymentKey: order.id }));
    const review = await ok(author.post(`/v1/products/${product.id}/reviews`, { rating: 5, text: 'Good' }));
    const users = [author, ...range(USERS).map(() => shop.customer())];
    const comments = await Promise.all(
      users.map((user) => ok(user.post(`/v1/reviews/${review.id}/comments`, { text: 'Agreed' }))),
    );
    return { author, commentIds: comments.slice(1).map(({ id }): string => id) };
  }

  async function expectNotified(author: Client, commentIds: string[]) {
    await shop.idle();
    const first = await ok(author.on(shop).get('/v1/me/notifications?limit=100'));
    const second = await ok(author.on(shop).get(`/v1/me/notifications?limit=100&cursor=${first.nextCursor}`));
    const notices = [...first.items, ...second.items].filter(({ type }) => type === 'review_commented');
    expect(notices.map(({ data }): string => data.commentId).sort()).toEqual(commentIds.sort());
  }

  test.each([5, 1])(
    'from 112 users at once with a pool of %i all succeed, and notify once each',
    async (size) => {
      const { log } = await shop.addInstance({ API_POOL_SIZE: size });
      const { author, commentIds } = await commentAtOnce();
      await expectNotified(author, commentIds);
      expect(log.filter((line) => line.includes('"level":"error"'))).toEqual([]);
    },
  );

  test('notify once each though the server is killed before it could', async () => {
    const doomed = await shop.addInstance({}, { roles: 'api' });
    const { author, commentIds } = await commentAtOnce();
    await doomed.kill();
    await shop.addInstance();
    await expectNotified(author, commentIds);
  });
});
