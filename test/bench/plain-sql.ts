import mysql from 'mysql2/promise';
import { createTestDatabase } from '../support/index.js';

/**
 * The limit that the server is measured against: a minimal order (take stock, write an order, a line and an
 * event) with no HTTP, tokens, validation, relay or consumers.
 */
export async function placeInPlainSql({
  shared,
  buyers,
  seconds,
}: {
  shared: boolean;
  buyers: number;
  seconds: number;
}) {
  const database = await createTestDatabase();
  for (const statement of [
    'CREATE TABLE products (id INT PRIMARY KEY, stock BIGINT NOT NULL)',
    'CREATE TABLE orders (id CHAR(36) PRIMARY KEY, customer VARCHAR(64), request_key CHAR(36), total BIGINT, UNIQUE (customer, request_key))',
    'CREATE TABLE order_lines (order_id CHAR(36), product_id INT, quantity INT, PRIMARY KEY (order_id, product_id))',
    'CREATE TABLE outbox (id BIGINT AUTO_INCREMENT PRIMARY KEY, event_key VARCHAR(64), data TEXT)',
    'INSERT INTO products VALUES (1, 1000000000)',
  ]) {
    await database.query(statement);
  }

  const pool = mysql.createPool({ uri: database.url, connectionLimit: 10 });
  let nextId = 0;
  async function commit(customers: string[]) {
    const ids = customers.map(() => String((nextId += 1)).padStart(36, '0'));
    const connection = await pool.getConnection();
    await connection.query('BEGIN');
    await connection.query('UPDATE products SET stock = stock - ? WHERE id = 1 AND stock >= ?', [
      ids.length,
      ids.length,
    ]);
    await connection.query('INSERT INTO orders VALUES ?', [
      ids.map((id, index) => [id, customers[index], crypto.randomUUID(), 10_000]),
    ]);
    await connection.query('INSERT INTO order_lines VALUES ?', [ids.map((id) => [id, 1, 1])]);
    await connection.query('INSERT INTO outbox (event_key, data) VALUES ?', [
      ids.map((id) => ['1', JSON.stringify({ id, quantity: 1 })]),
    ]);
    await connection.query('COMMIT');
    connection.release();
  }

  const waiting: { customer: string; done: () => void }[] = [];
  let draining = false;
  async function drain() {
    draining = true;
    while (waiting.length > 0) {
      const group = waiting.splice(0);
      await commit(group.map(({ customer }) => customer));
      for (const { done } of group) done();
    }
    draining = false;
  }
  const join = (customer: string) =>
    new Promise<void>((done) => {
      waiting.push({ customer, done });
      if (!draining) void drain();
    });

  const start = performance.now();
  let placed = 0;
  await Promise.all(
    Array.from({ length: buyers }, async () => {
      while (performance.now() - start < seconds * 1000) {
        const customer = crypto.randomUUID();
        await (shared ? join(customer) : commit([customer]));
        placed += 1;
      }
    }),
  );
  const rate = placed / ((performance.now() - start) / 1000);
  await pool.end();
  await database.drop();
  return rate;
}
