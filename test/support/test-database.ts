import { randomBytes } from 'node:crypto';
import mysql from 'mysql2/promise';

/** An empty database of its own on the test server, with a pool for looking at rows and arranging them. */
export async function createTestDatabase(serverUrl = process.env.DATABASE_URL!) {
  const name = `test_${randomBytes(6).toString('hex')}`;
  const server = await mysql.createConnection(serverUrl);
  await server.query(`CREATE DATABASE ${name}`);
  await server.end();

  const url = new URL(serverUrl);
  url.pathname = name;
  const pool = mysql.createPool({
    uri: url.href,
    timezone: 'Z',
    supportBigNumbers: true,
    decimalNumbers: true,
  });
  return {
    name,
    url: url.href,
    pool,
    async query(sql: string, parameters: unknown[] = []): Promise<any> {
      return (await pool.query(sql, parameters))[0];
    },
    async drop() {
      await pool.query(`DROP DATABASE ${name}`);
      await pool.end();
    },
  };
}

export type TestDatabase = Awaited<ReturnType<typeof createTestDatabase>>;
