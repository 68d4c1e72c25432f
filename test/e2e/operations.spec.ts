import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { parse } from 'yaml';
import { Client, eventually, ok, Shop } from '../support/index.js';
import { TcpProxy } from '../support/tcp-proxy.js';

const METRICS_TOKEN = 'scrape-0123456789abcdef';
const FAILURES = '/v1/admin/failures';
const HOUR_MS = 3_600_000;

let shop: Shop;
beforeAll(async () => {
  shop = await Shop.open({ METRICS_TOKEN });
});
afterEach(() => shop.database.query('DELETE FROM jobs'));
afterAll(() => shop.close());

/** No worker takes the default kind, so such jobs stay as they are left. Resolves to their ids. */
async function addJobs(count: number, fields: Record<string, any> = {}) {
  const { kind = 'unserved', state = 'DEAD_LETTER', payload = {}, agoMs = 0 } = fields;
  const at = new Date(Date.now() - agoMs);
  const dueAt = { FAILED: new Date(Date.now() + HOUR_MS), PENDING: at, PROCESSING: at }[state] ?? null;
  const history = JSON.stringify([{ at, outcome: 'failed', error: fields.error ?? 'Error: no answer' }]);
  const ids = Array.from({ length: count }, () => randomUUID());
  await shop.database.query(
    'INSERT INTO jobs (id, kind, state, payload, runs, failures, history, due_at, created_at, updated_at) VALUES ?',
    [ids.map((id) => [id, kind, state, JSON.stringify(payload), 3, 3, history, dueAt, at, at])],
  );
  return ids;
}

/** Its worker has nothing to release, and succeeds. */
const SUCCEEDS = {
  kind: 'held_event',
  payload: { outboxId: '0', eventId: 'e', type: 't', topic: 't', key: 'k' },
};

const show = (id: string) => ok(shop.staff.get(`${FAILURES}/${id}`));
const idsOf = async (query: string) =>
  (await ok(shop.staff.get(`${FAILURES}?${query}`))).items.map(({ id }) => id);
const scrape = (url = shop.url, token = METRICS_TOKEN) => new Client(url, undefined, token).get('/metrics');

describe('the pipeline summary', () => {
  test('shows an idle shop as zeros, with one relay on every lane', async () => {
    await eventually(async () =>
      expect(await ok(shop.staff.get('/v1/admin/pipeline'))).toMatchObject({
        transport: shop.settings.EVENT_TRANSPORT ?? 'kafka',
        outboxPending: 0,
        oldestPendingMs: 0,
        consumerLag: 0,
        jobsPending: 0,
        deadLetters: 0,
        brokerReachable: true,
        relays: [{ lanes: [...Array(16).keys()] }],
        unownedLanes: [],
        pools: expect.arrayContaining([expect.objectContaining({ name: 'api', size: 10 })]),
      }),
    );
  });

  test('counts unfinished jobs by kind and state', async () => {
    await addJobs(1, { state: 'PENDING', agoMs: HOUR_MS });
    for (const [state, count] of Object.entries({
      PROCESSING: 2,
      FAILED: 4,
      DEAD_LETTER: 8,
      SENT: 16,
      DISCARDED: 32,
    }))
      await addJobs(count, { state });

    const pipeline = await ok(shop.staff.get('/v1/admin/pipeline'));
    expect(pipeline).toMatchObject({ jobsPending: 7, deadLetters: 8 });
    const unserved = pipeline.jobs.find(({ kind }) => kind === 'unserved');
    expect(unserved).toMatchObject({ pending: 1, processing: 2, failed: 4, deadLetters: 8 });
    expect(Math.round(unserved.oldestDueMs / HOUR_MS)).toBe(1);
    expect((await scrape()).body).toContain('openrun_jobs{kind="unserved",state="DEAD_LETTER"} 8');
  });
});

describe('failures', () => {
  test('are listed latest first across both states, in pages that skip and repeat nothing', async () => {
    const oldest = await addJobs(3, { agoMs: 3 * HOUR_MS });
    const middle = await addJobs(3, { state: 'FAILED', agoMs: 2 * HOUR_MS });
    const latest = await addJobs(3, { agoMs: HOUR_MS });
    await addJobs(1, { state: 'SENT' });

    const listed = [];
    for (let cursor = ''; cursor !== null;) {
      const page = await ok(shop.staff.get(`${FAILURES}?limit=2${cursor && `&cursor=${cursor}`}`));
      listed.push(...page.items.map(({ id }) => id));
      cursor = page.nextCursor;
    }
    expect(listed).toEqual([latest, middle, oldest].flatMap((ids) => ids.sort().reverse()));
  });

  test('are filtered by kind, state and time', async () => {
    const old = await addJobs(1, { agoMs: 2 * HOUR_MS });
    const failed = await addJobs(1, { state: 'FAILED', kind: 'other' });
    const anHourAgo = new Date(Date.now() - HOUR_MS).toISOString();

    expect(await idsOf('kind=other')).toEqual(failed);
    expect(await idsOf('state=DEAD_LETTER')).toEqual(old);
    expect(await idsOf(`since=${anHourAgo}`)).toEqual(failed);
    expect(await idsOf(`until=${anHourAgo}`)).toEqual(old);
  });

  test('a retry runs the job, and records who asked and why', async () => {
    const [id] = await addJobs(1, SUCCEEDS);
    await ok(shop.staff.post(`${FAILURES}/${id}/retry`, { reason: 'The provider is back' }));

    await eventually(async () => expect((await show(id)).state).toBe('SENT'));
    expect(await show(id)).toMatchObject({
      payload: SUCCEEDS.payload,
      attempts: [{ outcome: 'failed', error: 'Error: no answer' }],
      actions: [{ action: 'retry', actor: 'staff', via: 'api', reason: 'The provider is back' }],
    });
    expect(await shop.staff.post(`${FAILURES}/${id}/discard`)).toMatchObject({
      status: 409,
      body: { code: 'not_failed' },
    });
    expect((await shop.staff.post(`${FAILURES}/unknown/retry`)).status).toBe(404);
  });

  test('a list of ids changes those that have failed, and names the rest', async () => {
    const dead = await addJobs(2);
    const [running] = await addJobs(1, { state: 'PROCESSING' });

    expect(await ok(shop.staff.post(`${FAILURES}/discard`, { ids: [...dead, running] }))).toMatchObject({
      changed: 2,
      refused: [{ id: running, code: 'not_failed' }],
    });
    expect((await show(running)).state).toBe('PROCESSING');
    const { items } = await ok(shop.staff.get(`${FAILURES}/actions?limit=2`));
    expect(items.map(({ jobId }) => jobId).sort()).toEqual(dead.sort());
  });

  test('a filter changes 1,000 a call, and its cursor leads to the rest', async () => {
    await addJobs(1005);
    const spared = await addJobs(1, { kind: 'other' });
    const filter = { kind: 'unserved' };

    const first = await ok(shop.staff.post(`${FAILURES}/discard`, { filter }));
    const second = await ok(shop.staff.post(`${FAILURES}/discard`, { filter, cursor: first.nextCursor }));
    expect([first.changed, second.changed, second.nextCursor]).toEqual([1000, 5, null]);
    expect(await idsOf('')).toEqual(spared);
  });

  test.each([
    {},
    { filter: {} },
    { filter: { kinds: 'unserved' } },
    { filter: { state: 'SENT' } },
    { ids: [] },
    { ids: ['a'], filter: { kind: 'unserved' } },
    { filter: { kind: 'unserved' }, cursor: Buffer.from('\0soon\0a').toString('base64url') },
  ])('the selection %j is refused, and discards nothing', async (selection) => {
    const ids = await addJobs(1);
    expect((await shop.staff.post(`${FAILURES}/discard`, selection)).body.code).toBe('invalid_request');
    expect(await idsOf('')).toEqual(ids);
  });

  test('retry-due ends the backoff of jobs that have waited a minute, and keeps their count of failures', async () => {
    const [due] = await addJobs(120, { ...SUCCEEDS, state: 'FAILED', agoMs: HOUR_MS });
    const recent = await addJobs(1, { ...SUCCEEDS, state: 'FAILED' });
    const dead = await addJobs(1, { ...SUCCEEDS, agoMs: HOUR_MS });

    expect(await ok(shop.staff.post(`${FAILURES}/retry-due`))).toEqual({ changed: 120 });
    await eventually(async () =>
      expect(await show(due)).toMatchObject({
        state: 'SENT',
        failures: 3,
        actions: [{ action: 'retry_due' }],
      }),
    );
    expect(await idsOf('')).toEqual([...recent, ...dead]);
  });

  test.each(['/v1/admin/pipeline', '/v1/admin/audit', FAILURES])('%s is for staff only', async (path) => {
    expect((await shop.customer().get(path)).status).toBe(403);
    expect((await new Client(shop.url, undefined, METRICS_TOKEN).get(path)).status).toBe(401);
  });
});

describe('the commands', () => {
  test('list failures, with no escape sequence reaching the terminal', async () => {
    const [id] = await addJobs(1, { error: 'Error: \u001b[2Jrefused' });
    const { code, stdout } = await shop.cli(['failures', 'list', '--state', 'dead_letter']);
    expect(code).toBe(0);
    expect(stdout).toMatch(new RegExp(`${id} +unserved +DEAD_LETTER .* Error: \\\\x1b\\[2Jrefused`));
  });

  test("act on all that a filter matches, in the name of the system's user", async () => {
    const [id] = await addJobs(1001);
    const { code, stdout } = await shop.cli(['failures', 'retry', '--kind', 'unserved', '--json']);
    expect([code, JSON.parse(stdout).changed]).toEqual([0, 1001]);
    expect(await show(id)).toMatchObject({
      state: 'PENDING',
      failures: 0,
      actions: [{ actor: userInfo().username, via: 'cli' }],
    });
  });

  test('exit with 1 when an id is refused, or nothing is selected', async () => {
    const [unknown, unselected] = await Promise.all([
      shop.cli(['failures', 'discard', 'unknown']),
      shop.cli(['failures', 'discard']),
    ]);
    expect(unknown).toMatchObject({ code: 1, stdout: expect.stringContaining('Refused unknown') });
    expect(unselected).toMatchObject({ code: 1, stderr: expect.stringContaining('--kind') });
  });
});

describe('metrics', () => {
  test('open to a staff token and to the scrape token only', async () => {
    const answers = await Promise.all([
      scrape(),
      shop.staff.get('/metrics'),
      shop.anonymous.get('/metrics'),
      scrape(shop.url, `${METRICS_TOKEN}0`),
      shop.customer().get('/metrics'),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 401, 401, 403]);
    expect(answers[0].headers.get('content-type')).toContain('text/plain; version=0.0.4');
  });

  test('include every one that an example alert names, and the runbook has every alert', async () => {
    const rules = parse(readFileSync('docker/alerts.yaml', 'utf8')).groups.flatMap((group) => group.rules);
    const runbook = readFileSync('docs/operations.md', 'utf8');
    const { body } = await scrape();

    expect(rules.length).toBeGreaterThan(0);
    for (const { alert, expr } of rules) {
      expect(runbook).toContain(`\`${alert}\``);
      for (const name of expr.match(/openrun_\w+/g) ?? [])
        expect(body).toContain(`# TYPE ${name.replace(/_(bucket|count)$/, '')} `);
    }
  });
});

test('an instance still reports while Kafka is down, and while MySQL hangs', async () => {
  const mysql = await TcpProxy.start(Number(new URL(shop.database.url).port));
  const kafka = await TcpProxy.start();
  kafka.down();
  const instance = await shop.addInstance(
    {
      DATABASE_URL: mysql.through(shop.database.url),
      EVENT_TRANSPORT: 'kafka',
      KAFKA_BROKERS: `127.0.0.1:${kafka.port}`,
    },
    { roles: 'api' },
  );
  try {
    const staff = shop.staff.on(instance);
    expect(await ok(staff.get('/v1/admin/pipeline'))).toMatchObject({
      brokerReachable: false,
      consumerLag: 0,
      outboxPending: 0,
    });
    expect((await scrape(instance.url)).body).toMatch(/^openrun_outbox_pending 0$/m);

    mysql.freeze();
    const { status, body } = await scrape(instance.url);
    expect(status).toBe(200);
    expect(body).toContain('openrun_dependency_up{dependency="database"} 0');
    expect(body).toContain('openrun_dependency_up{dependency="broker"} 0');
    expect(body).toMatch(/^process_cpu_seconds_total \d/m);
    expect(body).not.toMatch(/^openrun_outbox_pending/m);
  } finally {
    await instance.kill();
    await Promise.all([mysql.close(), kafka.close()]);
  }
});
