import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readLocalShop } from '@openrun/local-stack';
import mysql from 'mysql2/promise';
import { Client, createTestDatabase, eventually, ok } from '../support/index.js';
import { CLI } from '../support/instance.js';

const root = mkdtempSync(join(tmpdir(), 'openrun-local-'));
const running = new Set<ReturnType<typeof openrun>>();

/** A machine with nothing on PATH and nothing in the cache. */
const BARE_MACHINE = { PATH: root, HOME: root, XDG_CACHE_HOME: '' };

function openrun(command: string, settings: Record<string, string>) {
  const unset = { DATABASE_URL: '', KAFKA_BROKERS: '', EVENT_TRANSPORT: '', JWT_SECRET: '' };
  const child = spawn(process.execPath, [CLI, command], { env: { ...process.env, ...unset, ...settings } });
  const run = {
    output: '',
    exited: once(child, 'close').then(([code]) => (running.delete(run), code)),
    signal: (signal: NodeJS.Signals) => (child.kill(signal), run.exited),
    ready: async () => {
      await eventually(() => expect(run.output.includes('Ctrl-C') || !running.has(run)).toBe(true), 80_000);
      expect(run.output).toContain('Ctrl-C');
      return (await readLocalShop(settings.DATA_DIR))!;
    },
  };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (run.output += text));
  running.add(run);
  return run;
}

function processesUsing(dir: string) {
  const processes = execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' });
  return processes.split('\n').filter((line) => line.includes(dir));
}

/** MySQL answers an unknown user as if with a login method picked at random, and some of those need its key. */
async function query(url: string, sql: string) {
  const connection = await mysql.createConnection({ uri: url, allowPublicKeyRetrieval: true });
  return connection
    .query(sql)
    .then(([rows]) => rows)
    .finally(() => connection.end());
}

afterAll(async () => {
  await Promise.all([...running].map((run) => run.signal('SIGKILL')));
  rmSync(root, { recursive: true, maxRetries: 5 });
});

describe('openrun stack', () => {
  // Too long for a unix socket, with a space and letters outside ASCII.
  const DATA_DIR = join(root, 'my 가게', 'd'.repeat(110));
  const settings = { DATA_DIR, EVENT_TRANSPORT: 'direct' };
  let stack: ReturnType<typeof openrun>;
  let url: string;

  beforeAll(async () => {
    mkdirSync(join(DATA_DIR, 'mysql/data.draft'), { recursive: true });
    writeFileSync(join(DATA_DIR, 'mysql/data.draft/ibdata1'), 'left by a first start that was killed');
    stack = openrun('stack', settings);
    url = (await stack.ready()).DATABASE_URL;
    await query(url, 'CREATE TABLE kept AS SELECT 42 AS answer');
  });

  test('serves a durable database on loopback, to the holder of the password alone', async () => {
    expect(
      await query(url, 'SELECT @@bind_address AS address, @@innodb_flush_log_at_trx_commit AS flush'),
    ).toEqual([{ address: '127.0.0.1', flush: 1 }]);
    await expect(query(url.replace(/openrun:\w+/, 'openrun:wrong'), 'SELECT 1')).rejects.toThrow(
      'Access denied',
    );
    // One of the methods that MySQL may pick for an unknown user is switched off.
    await expect(query(url.replace(/openrun:\w+/, 'root'), 'SELECT 1')).rejects.toThrow(
      /Access denied|is not loaded/,
    );
    expect(readFileSync(join(DATA_DIR, 'stack.env'), 'utf8')).toContain(`DATABASE_URL=${url}\n`);
    for (const file of ['stack.env', 'mysql/server.json', 'mysql/accounts.sql']) {
      expect(statSync(join(DATA_DIR, file)).mode & 0o777).toBe(0o600);
    }
  });

  test('refuses a second stack on the same data directory, and leaves the first alone', async () => {
    const second = openrun('stack', settings);

    expect(await second.exited).toBe(1);
    expect(second.output).toContain('already running');
    expect(await readLocalShop(DATA_DIR)).toMatchObject({ DATABASE_URL: url });
  });

  test('brings back a server that crashed', async () => {
    process.kill(Number(readFileSync(join(DATA_DIR, 'mysql/data/mysqld.pid'), 'utf8')), 'SIGKILL');

    await eventually(() => expect(stack.output).toContain('ended unexpectedly'));
    expect(await eventually(() => query(url, 'SELECT * FROM kept'))).toEqual([{ answer: 42 }]);
  });

  test('leaves no process when it is killed, and starts again with its data', async () => {
    expect(processesUsing(root)).not.toEqual([]);
    await stack.signal('SIGKILL');
    await eventually(() => expect(processesUsing(root)).toEqual([]));

    stack = openrun('stack', { DATA_DIR });
    const restarted = await stack.ready();

    expect(restarted.EVENT_TRANSPORT).toBe('direct');
    expect(await query(restarted.DATABASE_URL, 'SELECT * FROM kept')).toEqual([{ answer: 42 }]);
  });

  test('stops cleanly on SIGTERM', async () => {
    expect(await stack.signal('SIGTERM')).toBe(0);

    expect(readFileSync(join(DATA_DIR, 'mysql/mysql.log'), 'utf8')).toContain('Shutdown complete');
    expect(existsSync(join(DATA_DIR, 'stack.env'))).toBe(false);
    await eventually(() => expect(processesUsing(root)).toEqual([]));
  });

  test('refuses to change the transport of a data directory', async () => {
    const run = openrun('stack', { DATA_DIR, EVENT_TRANSPORT: 'kafka' });

    expect(await run.exited).toBe(1);
    expect(run.output).toContain('began on the direct transport');
  });

  test('does not fall back to the direct transport where Kafka was asked for', async () => {
    const asked = { DATA_DIR: join(root, 'needs-kafka'), EVENT_TRANSPORT: 'kafka', DATABASE_URL: url };
    const run = openrun('stack', { ...BARE_MACHINE, ...asked });

    expect(await run.exited).toBe(1);
    expect(run.output).toContain('Kafka is not available');
  });

  test('says how to install MySQL where there is no way to get it', async () => {
    const run = openrun('stack', { ...BARE_MACHINE, DATA_DIR: join(root, 'no-mysql') });

    expect(await run.exited).toBe(1);
    expect(run.output).toMatch(/apt install .*\n.*brew install .*\n.*docker run /);
  });
});

describe('openrun start, on a machine without Kafka', () => {
  let database: Awaited<ReturnType<typeof createTestDatabase>>;
  let settings: Record<string, string>;
  let start: ReturnType<typeof openrun>;
  let shop: Awaited<ReturnType<typeof start.ready>>;

  async function logInAsStaff() {
    const login = { email: shop.STAFF_EMAIL, password: shop.STAFF_PASSWORD };
    const { accessToken } = await ok(new Client(shop.OPENRUN_URL!).post('/v1/auth/login', login));
    return new Client(shop.OPENRUN_URL!, 'staff', accessToken);
  }

  beforeAll(async () => {
    database = await createTestDatabase();
    settings = { ...BARE_MACHINE, DATA_DIR: join(root, 'shop'), DATABASE_URL: database.url, PORT: '0' };
    start = openrun('start', { ...settings, HOST: '0.0.0.0' });
    shop = await start.ready();
  });

  afterAll(async () => {
    await start.signal('SIGKILL');
    await database.drop();
  });

  test('says so in one line, and serves on loopback with the direct transport', async () => {
    expect(start.output).toMatch(/^Kafka is not available .* direct transport/m);
    expect(shop.OPENRUN_URL).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(await ok((await logInAsStaff()).get('/v1/admin/pipeline'))).toMatchObject({ transport: 'direct' });
  });

  test('prints the login, and a curl command that places an order', () => {
    expect(start.output).toContain(shop.STAFF_PASSWORD);

    const [curl] = /curl (.*\\\n)*.*/.exec(start.output)!;
    const answer = execFileSync('sh', ['-c', curl], { encoding: 'utf8', stdio: 'pipe' });
    expect(JSON.parse(answer)).toMatchObject({ status: 'pending_payment' });
  });

  test('keeps its secret, login and products through Ctrl-C and a restart', async () => {
    const productIds = async () =>
      (await ok(new Client(shop.OPENRUN_URL!).get('/v1/products'))).items.map(({ id }) => id);
    const before = { ...shop, products: await productIds() };
    expect(await start.signal('SIGINT')).toBe(0);
    expect(await readLocalShop(settings.DATA_DIR)).toBeUndefined();

    start = openrun('start', settings);
    shop = await start.ready();

    expect(shop).toMatchObject({ JWT_SECRET: before.JWT_SECRET, STAFF_PASSWORD: before.STAFF_PASSWORD });
    expect(await productIds()).toEqual(before.products);
    expect((await (await logInAsStaff()).get('/v1/admin/pipeline')).status).toBe(200);
  });
});
