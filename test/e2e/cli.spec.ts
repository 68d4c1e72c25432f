import assert from 'node:assert';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readLocalShop } from '@openrun/local-stack';
import { Client, createTestDatabase, eventually, ok } from '../support/index.js';
import { CLI, toEnvironment } from '../support/instance.js';

const DATA_DIR = mkdtempSync(join(tmpdir(), 'openrun-cli-'));
const SMALL = ['--customers', '100', '--seconds', '0', '--allow-given-database'];

let database: Awaited<ReturnType<typeof createTestDatabase>>;
let start: ReturnType<typeof spawn>;
let local: NonNullable<Awaited<ReturnType<typeof readLocalShop>>>;

/** Runs a command beside the local shop, knowing only its data directory. */
function openrun(args: string[], { input = '', settings = {} } = {}) {
  return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
    const env = toEnvironment({ DATA_DIR, ...settings });
    const child = execFile(process.execPath, [CLI, ...args], { env }, (error, stdout, stderr) =>
      resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
    );
    child.stdin!.end(input);
  });
}

const bearing = (token?: string) => new Client(local.OPENRUN_URL!, undefined, token);
const logIn = async (email?: string, password?: string) =>
  bearing((await ok(bearing().post('/v1/auth/login', { email, password }))).accessToken);
const failure = (cause: string) => ({ code: 1, stdout: '', stderr: expect.stringContaining(cause) });
const countOf = async (rows: string) => (await database.query(`SELECT COUNT(*) AS n FROM ${rows}`))[0].n;

beforeAll(async () => {
  database = await createTestDatabase();
  const env = toEnvironment({ DATA_DIR, DATABASE_URL: database.url, EVENT_TRANSPORT: 'direct', PORT: 0 });
  start = spawn(process.execPath, [CLI, 'start'], { env, stdio: ['ignore', 'ignore', 'inherit'] });
  local = await eventually(async () => (await readLocalShop(DATA_DIR)) ?? assert.fail('No shop yet'), 80_000);
});

afterAll(async () => {
  const closed = once(start, 'close');
  if (start.kill('SIGKILL')) await closed;
  await database.drop();
  rmSync(DATA_DIR, { recursive: true });
});

describe('help', () => {
  async function commandsUnder(path: string[]): Promise<string[]> {
    const { code, stdout } = await openrun([...path, '--help']);
    expect(code).toBe(0);
    expect(stdout).toMatch(new RegExp(`^Usage: ${['openrun', ...path].join(' ')}.*\n\n[A-Z]`));
    const names = stdout.split('\nCommands:\n')[1]?.match(/(?<=^ {2})(?!help)[a-z-]+/gm) ?? [];
    const below = await Promise.all(names.map((name) => commandsUnder([...path, name])));
    return [path.join(' '), ...below.flat()];
  }

  test('every command says what it does', async () => {
    expect(await commandsUnder([])).toEqual(
      expect.arrayContaining(['start', 'demo', 'staff create', 'token']),
    );
  });

  test.each([
    [[], 'Usage: openrun'],
    [['dmeo'], 'Did you mean demo?'],
    [['demo', '--customers', '1e3'], 'whole number from 50 to 100000'],
    [['token'], '--sub'],
    [['token', '--sub', 'a', '--role', 'owner'], 'customer, staff'],
    [['token', '--sub', 'a', '--ttl', '0'], 'whole number from 1'],
    [['staff', 'create'], '--email'],
  ])('%j exits with 1 and says why', async (args, cause) => {
    expect(await openrun(args)).toEqual(failure(cause));
  });
});

describe('staff create', () => {
  test('makes a staff login with a generated password, and only one for an email', async () => {
    const create = ['staff', 'create', '--email', 'Ops@Example.com', '--name', 'Ops', '--json'];
    const { email, password } = JSON.parse((await openrun(create)).stdout);
    expect(await openrun(create)).toEqual(failure('email'));

    const staff = await logIn(email, password);
    expect(await ok(staff.get('/v1/me'))).toMatchObject({
      role: 'staff',
      name: 'Ops',
      email: 'ops@example.com',
    });
  });

  test('takes a piped password without printing it, and refuses a short one', async () => {
    const create = ['staff', 'create', '--email', 'piped@example.com', '--password-stdin'];
    expect(await openrun(create, { input: 'short\n' })).toEqual(failure('at least 8 characters'));

    const { code, stdout } = await openrun(create, { input: 'correct horse battery\n' });
    expect([code, stdout.includes('horse')]).toEqual([0, false]);
    const staff = await logIn('piped@example.com', 'correct horse battery');
    expect((await staff.get('/v1/admin/pipeline')).status).toBe(200);
  });
});

describe('token', () => {
  test("is a customer's unless staff is asked for, and lasts as long as asked", async () => {
    const customer = bearing((await openrun(['token', '--sub', 'buyer-1'])).stdout.trim());
    expect(await ok(customer.get('/v1/me'))).toMatchObject({ id: 'buyer-1', role: 'customer' });

    const { stdout } = await openrun([
      'token',
      '--sub',
      'script',
      '--role',
      'staff',
      '--ttl',
      '600',
      '--json',
    ]);
    const { accessToken, expiresIn } = JSON.parse(stdout);
    const { iat, exp } = JSON.parse(Buffer.from(accessToken.split('.')[1], 'base64url').toString());
    expect([expiresIn, Math.round((exp - iat) / 10) * 10]).toEqual([600, 600]);
    expect((await bearing(accessToken).get('/v1/admin/pipeline')).status).toBe(200);
  });

  test("needs the server's secret when it is given a database", async () => {
    const settings = { DATABASE_URL: database.url };
    expect(await openrun(['token', '--sub', 'a'], { settings })).toEqual(failure('Set JWT_SECRET'));
  });
});

describe('demo', () => {
  test('plays on no shop that the environment names, nor on a given database unless allowed', async () => {
    const settings = { ...local, DATA_DIR: join(DATA_DIR, 'empty') };
    expect(await openrun(['demo', ...SMALL], { settings })).toEqual(failure('No local shop is running'));
    expect(await openrun(['demo'])).toEqual(failure('--allow-given-database'));
    expect(await countOf('orders')).toBe(0);
  });

  test("reports a sale that the shop's own figures bear out", async () => {
    const { code, stdout, stderr } = await openrun(['demo', ...SMALL, '--json']);
    expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining('Coupon rush') });
    const report = JSON.parse(stdout);
    expect(report).toMatchObject({
      ok: true,
      drop: { stock: 25, sold: 25, turnedAway: 75, cancelled: 3, resold: 3 },
      coupons: { quantity: 5, issued: 5 },
      audit: { ok: true, skipped: [] },
    });
    expect(report.acts).toContainEqual(expect.objectContaining({ name: 'The drop', requests: 100 }));

    const staff = await logIn(local.STAFF_EMAIL, local.STAFF_PASSWORD);
    const { items: conversations } = await ok(staff.get('/v1/admin/chat/inbox?show=all'));
    expect(conversations.map(({ lastMessage }) => lastMessage.sender).sort()).toEqual(['customer', 'staff']);
    await eventually(async () =>
      expect(await ok(staff.get(`/v1/admin/stats/products/${report.drop.productId}`))).toMatchObject({
        views: 103,
        likes: 34,
        unitsPaid: 28,
        unitsCancelled: 3,
      }),
    );
  });

  test('plays again without copying the range, and exits with 1 when the audit fails', async () => {
    const products = await countOf('products');
    await database.query("UPDATE products SET stock = stock + 1 WHERE sku = 'DEMO-SNEAKER'");

    const { code, stdout } = await openrun(['demo', ...SMALL]);
    expect(stdout).toMatch(/25 of 25 sold[^]*5 of 5 issued[^]*VIOLATED stock[^]*DID NOT ADD UP/);
    expect([code, await countOf('products')]).toEqual([1, products + 1]);
  });
});
