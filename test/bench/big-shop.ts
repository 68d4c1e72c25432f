import { newId } from '@openrun/database';
import { eventually, ok, type Client, type Shop } from '../support/index.js';

const ORDERS = 100;
const COPIES_PER_STATEMENT = 250;

/** An id's first eight digits count spans of this many milliseconds. */
const SPAN_MS = 2 ** 16;

/** Work in progress and the server's own bookkeeping, which a shop's age does not add to. */
const NOT_HISTORY = /^(migrations|outbox|relay_|inbox|jobs|stats_|webhook|chat_feed|kafka_)/;

/**
 * Gives an empty shop a past. A hundred orders live their lives through the API, and `grow` repeats every row
 * of that at ever earlier times and under other ids. So each 100 orders bring 10 products, 20 customers, and the
 * payments, messages and notices that go with them, and the audit holds. One best seller is in every fifth order.
 */
export async function startHistory(shop: Shop) {
  const firstSpan = Math.floor(Date.now() / SPAN_MS);
  const sample = await liveOrders(shop);
  const spans = Math.floor(Date.now() / SPAN_MS) - firstSpan + 1;
  const query = (statement: string) => shop.database.query(statement);

  const prefix = (span: string) => `CONCAT(LPAD(LOWER(HEX(${span})), 8, '0'), '-')`;
  const renamed = (text: string) =>
    Array.from({ length: spans }, (_, index) => firstSpan + index).reduce(
      (sql, span) => `REPLACE(${sql}, ${prefix(`${span}`)}, ${prefix(`${span} - copy * ${spans}`)})`,
      text,
    );
  const bestSeller = `'${sample.bestSeller.id}'`;
  const copyOf = ({ table, name, type }: Record<string, string>) => {
    const column = `\`${name}\``;
    if (type === 'datetime') return `${column} - INTERVAL copy * ${spans * SPAN_MS * 1000} MICROSECOND`;
    if (table === 'idempotency_keys' && name === 'id') return 'LEFT(SHA2(CONCAT(id, copy), 256), 27)';
    return /char|text/.test(type!) ? `IF(${column} = ${bestSeller}, ${column}, ${renamed(column)})` : column;
  };

  const columns: Record<string, string>[] = await query(
    `SELECT table_name AS \`table\`, column_name AS name, data_type AS type FROM information_schema.columns
     WHERE table_schema = DATABASE() AND extra NOT LIKE '%auto_increment%' AND extra NOT LIKE '%generated%'`,
  );
  const tables = [...new Set(columns.map(({ table }) => table!))].filter((name) => !NOT_HISTORY.test(name));
  for (const table of tables) await query(`CREATE TABLE first_${table} AS SELECT * FROM ${table}`);

  const measures = columns
    .filter(({ table, type }) => table === 'stats_tallies' && type === 'bigint')
    .map(({ name }) => name);
  await query(
    `CREATE TABLE first_stats AS
     SELECT subject, ${measures.map((name) => `SUM(${name}) AS ${name}`).join()}
     FROM (SELECT subject, ${measures.join()} FROM stats_tallies
           UNION ALL SELECT subject, ${measures.join()} FROM stats_totals) AS parts
     GROUP BY subject`,
  );

  async function repeat(copies: number[]) {
    const each = `(${copies.map((copy) => `SELECT ${copy} AS copy`).join(' UNION ALL ')}) AS copies`;
    await Promise.all(
      tables.map((table) => {
        const own = columns.filter((column) => column.table === table);
        // IGNORE drops the rows that every copy shares, such as the best seller's.
        return query(
          `INSERT IGNORE INTO ${table} (${own.map(({ name }) => `\`${name}\``).join()})
           SELECT ${own.map(copyOf).join()} FROM ${each} STRAIGHT_JOIN first_${table} ORDER BY copy DESC`,
        );
      }),
    );
    await query(
      `INSERT INTO stats_tallies (subject, start, ${measures.join()})
       SELECT ${copyOf({ name: 'subject', type: 'char' })},
              FROM_UNIXTIME((${firstSpan} - copy * ${spans}) * ${SPAN_MS} DIV 60000 * 60), ${measures.join()}
       FROM ${each} STRAIGHT_JOIN first_stats`,
    );
  }

  let made = 0;
  return {
    ...sample,
    /** Adds older orders until the past holds this many. */
    async grow(orders: number) {
      for (let last = orders / ORDERS - 1; last > made; last -= COPIES_PER_STATEMENT) {
        const length = Math.min(COPIES_PER_STATEMENT, last - made);
        await repeat(Array.from({ length }, (_, index) => last - index));
      }
      made = orders / ORDERS - 1;
      await query(
        `UPDATE products SET stock = (SELECT SUM(delta) FROM stock_movements WHERE product_id = ${bestSeller})
         WHERE id = ${bestSeller}`,
      );
      await eventually(async () => {
        const unfiled = await query(
          'SELECT 1 FROM stats_tallies WHERE start < UTC_TIMESTAMP() - INTERVAL 2 MINUTE LIMIT 1',
        );
        if (unfiled.length > 0) throw new Error('The stats of the past are not filed yet.');
      }, 600_000);
      await query(`ANALYZE TABLE stats_buckets, stats_totals, ${tables.join()}`);
    },
  };
}

async function liveOrders(shop: Shop) {
  const { staff } = shop;
  const addProduct = (name: string) => shop.addProduct({ sku: newId(), name, stock: 1_000_000 });
  const bestSeller = await addProduct('Limited runner');
  const products = await Promise.all(Array.from({ length: 10 }, (_, n) => addProduct(`Trail shoe ${n}`)));
  const campaign = await ok(
    staff.post('/v1/admin/coupon-campaigns', {
      name: 'Opening week',
      quantity: 10,
      discount: { type: 'fixed', amount: 1000 },
    }),
  );
  const customers = Array.from({ length: ORDERS / 5 }, () => shop.customer(newId()));
  const shippingAddress = {
    name: 'Recipient',
    phone: '010-0000-0000',
    line1: '1 Sample Road',
    city: 'Seoul',
  };

  async function shopFiveTimes(customer: Client, index: number) {
    const product = products[index % products.length];
    await ok(customer.put('/v1/me', { name: 'Customer' }));
    await ok(customer.put(`/v1/products/${product.id}/like`));
    await customer.post(`/v1/coupon-campaigns/${campaign.id}/requests`);

    const place = async (...bought: { id: string }[]) => {
      const items = bought.map(({ id }) => ({ productId: id, quantity: 1 }));
      const order = await ok(customer.post('/v1/orders', { items, shippingAddress }));
      await ok(customer.post(`/v1/orders/${order.id}/payment`, { paymentKey: newId() }));
      return { id: order.id as string, items };
    };
    const ship = ({ id }: { id: string }) =>
      ok(staff.post(`/v1/admin/orders/${id}/shipments`, { carrier: 'Post', trackingNumber: newId() }));

    await place(product);
    await ok(customer.post(`/v1/orders/${(await place(product)).id}/cancel`, {}));
    await ship(await place(product));
    await ok(staff.post(`/v1/admin/shipments/${(await ship(await place(bestSeller, product))).id}/deliver`));
    const order = await place(product);
    await ok(staff.post(`/v1/admin/shipments/${(await ship(order)).id}/deliver`));
    const claim = await ok(
      customer.post(`/v1/orders/${order.id}/claims`, { type: 'return', items: order.items, reason: 'Size' }),
    );
    await ok(staff.post(`/v1/admin/claims/${claim.id}/approve`));
    await ok(staff.post(`/v1/admin/claims/${claim.id}/receive`, { restock: true }));
    const review = await ok(
      customer.post(`/v1/products/${product.id}/reviews`, { rating: 4, text: 'Light.' }),
    );
    await ok(staff.post(`/v1/reviews/${review.id}/comments`, { text: 'Thank you.' }));
    await eventually(() =>
      ok(customer.post(`/v1/chat/rooms/${order.id}/messages`, { text: 'Has it arrived?' })),
    );
    if (index > 0) await ok(staff.post(`/v1/chat/rooms/${order.id}/messages`, { text: 'It has.' }));
    return { customer, product, order, claim, review };
  }

  const [first] = await Promise.all(customers.map(shopFiveTimes));
  await shop.idle();
  return { ...first!, bestSeller, campaign };
}
