import { groupBy } from '@openrun/database';
import { ok, Shop } from '../support/index.js';
import { TcpProxy, type Link } from '../support/tcp-proxy.js';

const CROWD = 120;
const COM_QUERY = 3;

/** The statements of each committed transaction, read off the wire and cut to what they do to which table. */
function recordTransactions(proxy: TcpProxy) {
  const committed: string[][] = [];
  const links = new Map<Link, { bytes: Buffer; open: string[] }>();
  proxy.onRequest = (chunk, link) => {
    const state = links.get(link) ?? { bytes: Buffer.alloc(0), open: [] };
    links.set(link, state);
    state.bytes = Buffer.concat([state.bytes, chunk]);
    while (state.bytes.length >= 4 && state.bytes.length >= 4 + state.bytes.readUIntLE(0, 3)) {
      const packet = state.bytes.subarray(4, 4 + state.bytes.readUIntLE(0, 3));
      state.bytes = state.bytes.subarray(4 + packet.length);
      if (packet[0] !== COM_QUERY) continue;
      for (const sql of packet.toString().split(';\n')) {
        const verb = /[A-Z]+/.exec(sql)![0];
        if (verb === 'START') state.open = [];
        else if (verb === 'COMMIT') committed.push(state.open.splice(0));
        else state.open.push(`${verb} ${/(?:FROM|INTO|UPDATE) +`?(\w+)/.exec(sql)?.[1]}`);
      }
    }
  };
  return committed;
}

test('the busy paths and their consumers use the same few statements for a crowd as for one customer', async () => {
  const shop = await Shop.prepare();
  const proxy = await TcpProxy.start(Number(new URL(shop.database.url).port || 3306));
  await shop.addInstance({ DATABASE_URL: proxy.through(shop.database.url) });
  try {
    const products = await Promise.all(
      Array.from({ length: CROWD }, () => shop.addProduct({ maxPerCustomer: 5 })),
    );
    const terms = { name: 'Rush', quantity: CROWD, discount: { type: 'fixed', amount: 100 } };
    const campaign = await ok(shop.staff.post('/v1/admin/coupon-campaigns', terms));
    const customers = products.map(() => shop.customer());
    const committed = recordTransactions(proxy);

    /** The crowd queues behind a lock on the table, so that it shares transactions on any machine. */
    async function together(table: string, act: (customer, index: number) => Promise<any>) {
      const locker = await shop.database.pool.getConnection();
      await locker.query(`LOCK TABLES ${table} WRITE`);
      const answers = Promise.all(customers.map((customer, index) => ok(act(customer, index))));
      await Promise.all(customers.map((customer) => ok(customer.get('/health/live'))));
      await locker.query('UNLOCK TABLES');
      locker.release();
      const results = await answers;
      await shop.idle();
      return results;
    }

    await together('product_likes', (customer, n) => customer.put(`/v1/products/${products[n].id}/like`));
    const requests = await together('coupon_requests', (customer) =>
      customer.post(`/v1/coupon-campaigns/${campaign.id}/requests`),
    );
    const coupons = await together('coupons', (customer, n) =>
      customer.get(`/v1/coupon-requests/${requests[n].id}`),
    );
    const orders = await together('order_lines', (customer, n) =>
      customer.post('/v1/orders', {
        items: [n, (n + 1) % CROWD].map((index) => ({ productId: products[index].id, quantity: 1 })),
        couponId: coupons[n].couponId,
      }),
    );
    await together('order_lines', (customer, n) =>
      customer.post(`/v1/orders/${orders[n].id}/payment`, { paymentKey: orders[n].id }),
    );
    await together('order_lines', (customer, n) => customer.post(`/v1/orders/${orders[n].id}/cancel`, {}));

    for (const table of [
      'product_likes',
      'coupon_requests',
      'orders',
      'payments',
      'refunds',
      'chat_rooms',
      'notices',
    ]) {
      const writers = committed.filter((statements) => statements.includes(`INSERT ${table}`));
      expect({ table, shared: writers.length > 0 && writers.length < CROWD * 2 }).toEqual({
        table,
        shared: true,
      });
    }
    expect(
      committed.filter((statements) => statements.includes('INSERT stock_movements')).length,
    ).toBeLessThan(CROWD);
    const repeated = committed.flatMap((statements) =>
      [...groupBy(statements, (statement) => statement)]
        .filter(([, same]) => same.length > 2)
        .map(([one]) => one),
    );
    expect(repeated).toEqual([]);
    expect(Math.max(...committed.map(({ length }) => length))).toBeLessThanOrEqual(20);
  } finally {
    await shop.close();
    await proxy.close();
  }
});
