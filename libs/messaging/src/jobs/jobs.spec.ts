import { once } from 'node:events';
import { Database } from '@openrun/database';
import fc from 'fast-check';
import { eventually } from '../../../../test/support/eventually.js';
import { counted, expectCount, expectJob, gate, range, Rig } from '../../../../test/support/rig.js';
import { TcpProxy } from '../../../../test/support/tcp-proxy.js';
import { JobRunner, Jobs, NotYet, PermanentFailure } from '../index.js';
import { afterFailure } from './job-transitions.js';

let rig: Rig;
let peer: Rig;

beforeAll(async () => {
  rig = await Rig.open({}, { roles: ['jobs'] });
  peer = await rig.addPeer({}, { roles: ['jobs'] });
});
afterAll(() => rig.close());

const payloads = (count: number) => range(count).map((payload) => ({ payload }));
const expectState = (id: string, state: string) => expectJob(rig, 'id = ? AND state = ?', [id, state]);
const outcomesOf = ({ history }) => history.map(({ outcome }) => outcome);

test('a job exists only if its transaction commits, and an id is taken only once', async () => {
  const ran: number[] = [];
  const kind = rig.handle({ kind: 'once' }, async ({ payload }) => void ran.push(payload));
  const undone = rig.run(async (tx) => {
    await rig.get(Jobs).enqueue(tx, kind, [{ id: 'once', payload: 1 }]);
    throw new Error('Undone.');
  });
  await expect(undone).rejects.toThrow('Undone.');

  await rig.enqueue(kind, [{ id: 'once', payload: 2 }]);
  await expectState('once', 'SENT');
  await rig.enqueue(kind, [{ id: 'once', payload: 3 }]);
  expect(await expectState('once', 'SENT')).toMatchObject({ payload: 2, runs: 1 });
  expect(ran).toEqual([2]);
});

test('two instances run each of 300 jobs once', async () => {
  const ran: number[] = [];
  const [kind] = [rig, peer].map((instance) =>
    instance.handle({ kind: 'shared' }, async ({ payload }) => void ran.push(payload)),
  );
  await rig.enqueue(kind, payloads(300));
  await expectCount(rig, "jobs WHERE kind = 'shared' AND state = 'SENT'", 300);
  expect(ran.sort((a, b) => a - b)).toEqual(range(300));
});

test('a delayed job does not run early', async () => {
  const kind = rig.handle({ kind: 'delayed' }, async () => {});
  await rig.enqueue(kind, [
    { id: 'later', payload: 0, delayMs: 3_600_000 },
    { id: 'soon', payload: 0, delayMs: 50 },
  ]);
  await expectState('soon', 'SENT');
  expect(await expectState('later', 'PENDING')).toMatchObject({ runs: 0 });
});

test('a transient error is retried under the same id, up to a dead letter that keeps every error', async () => {
  const calls: unknown[] = [];
  const kind = rig.handle({ kind: 'flaky', maxFailures: 3 }, async ({ id, run }) => {
    calls.push([id, run]);
    if (run <= 4) throw new Error(`Run ${run}.`);
  });
  await rig.enqueue(kind, [{ id: 'flaky', payload: 0 }]);
  const { history } = await expectState('flaky', 'DEAD_LETTER');
  expect(history.map(({ error }) => error)).toEqual(['Error: Run 1.', 'Error: Run 2.', 'Error: Run 3.']);

  await rig.run((tx) => rig.get(Jobs).retry(tx, ['flaky']));
  await expectState('flaky', 'SENT');
  expect(calls).toEqual([1, 2, 3, 4, 5].map((run) => ['flaky', run]));
});

test('a failed job waits out its backoff', async () => {
  const patient = await rig.addPeer({ JOB_BACKOFF_MS: 600_000 }, { roles: ['jobs'] });
  const kind = patient.handle({ kind: 'backoff' }, () => Promise.reject(new Error('No.')));
  await patient.enqueue(kind, [{ id: 'backoff', payload: 0 }]);
  const job = await expectState('backoff', 'FAILED');
  expect(job.due_at - job.updated_at).toBeGreaterThanOrEqual(300_000);
  expect(job.due_at - job.updated_at).toBeLessThanOrEqual(600_000);
});

test('backoff doubles up to an hour, and jitter spreads it over its upper half', () => {
  fc.assert(
    fc.property(fc.nat(2000), fc.integer({ min: 1, max: 3_600_000 }), (failures, backoffMs) => {
      const policy = { maxFailures: Infinity, backoffMs };
      const delays = range(5).map(
        () => afterFailure({ failures, history: [] }, 'No.', false, policy).delayMs!,
      );
      const ceiling = Math.min(3_600_000, backoffMs * 2 ** failures);
      return new Set(delays).size > 1 && delays.every((delay) => delay >= ceiling / 2 && delay <= ceiling);
    }),
    { seed: 1 },
  );
});

test('a permanent failure, or a payload that does not fit, is a dead letter at once', async () => {
  const kind = rig.handle({ kind: 'hopeless' }, () => Promise.reject(new PermanentFailure('Never.')));
  await rig.enqueue(kind, [
    { id: 'hopeless', payload: 0 },
    { id: 'misfit', payload: 'text' as any },
  ]);
  expect(await expectState('hopeless', 'DEAD_LETTER')).toMatchObject({ runs: 1, due_at: null });
  expect((await expectState('misfit', 'DEAD_LETTER')).history[0].error).toContain('does not fit');

  await rig.run((tx) => rig.get(JobRunner).discard(tx, ['hopeless']));
  expect(await rig.run((tx) => rig.get(Jobs).retry(tx, ['hopeless']))).toEqual([]);
  await expectState('hopeless', 'DISCARDED');
});

test('`NotYet` postpones a job and counts no failure', async () => {
  const kind = rig.handle({ kind: 'patient', maxFailures: 1 }, async ({ run }) => {
    if (run < 4) throw new NotYet('Pending.', 1);
  });
  await rig.enqueue(kind, [{ id: 'patient', payload: 0 }]);
  expect(await expectState('patient', 'SENT')).toMatchObject({ runs: 4, failures: 0 });
});

test('a job that passes its deadline is aborted and fails, even if it ignores the signal', async () => {
  let aborted: AbortSignal | undefined;
  const kind = rig.handle({ kind: 'stuck', deadlineMs: 50, maxFailures: 1 }, ({ signal }) => {
    aborted = signal;
    return gate().opened;
  });
  await rig.enqueue(kind, [{ id: 'stuck', payload: 0 }]);
  expect((await expectState('stuck', 'DEAD_LETTER')).history[0].error).toContain('No result within 50 ms');
  expect(aborted?.aborted).toBe(true);
});

test('an expired lease returns the job, and the outcome of the old worker is refused', async () => {
  const [stale, current] = [gate(), gate()];
  const kind = rig.handle({ kind: 'leased', concurrency: 1 }, async () => {
    await stale.opened;
    throw new PermanentFailure('Stale.');
  });
  await rig.enqueue(kind, [{ id: 'leased', payload: 0 }]);
  const claimed = await expectState('leased', 'PROCESSING');
  expect(claimed.due_at - claimed.updated_at).toBe(35_000);

  peer.handle({ kind: 'leased' }, () => current.opened);
  await rig.database.query("UPDATE jobs SET due_at = due_at - INTERVAL 35 SECOND WHERE id = 'leased'");
  await expectJob(rig, "id = 'leased' AND runs = 2");

  const settlements = () => counted('openrun_group_commit_size', { use_case: 'settle jobs' });
  const before = await settlements();
  stale.open();
  await eventually(async () => expect(await settlements()).toBeGreaterThan(before));
  current.open();
  const job = await expectState('leased', 'SENT');
  expect(job.failures).toBe(0);
  expect(outcomesOf(job)).toEqual(['interrupted']);
});

test('a stuck kind stays within its own concurrency and delays no other', async () => {
  const { open, opened } = gate();
  let started = 0;
  const stuck = rig.handle({ kind: 'provider', concurrency: 6 }, () => ((started += 1), opened));
  const other = rig.handle({ kind: 'other' }, async () => {});
  await rig.enqueue(stuck, payloads(20));
  await expectCount(rig, "jobs WHERE kind = 'provider' AND state = 'PROCESSING'", 6);

  await rig.enqueue(other, payloads(20));
  await expectCount(rig, "jobs WHERE kind = 'other' AND state = 'SENT'", 20);
  expect(started).toBe(6);
  open();
  await expectCount(rig, "jobs WHERE kind = 'provider' AND state = 'SENT'", 20);
});

test('jobs with one serial key run one at a time across instances, and other keys pass them', async () => {
  const { open, opened } = gate();
  const running = [0, 0];
  let most = 0;
  const [kind] = [rig, peer].map((instance) =>
    instance.handle({ kind: 'serial' }, async ({ payload: key }) => {
      most = Math.max(most, (running[key] += 1));
      if (key === 0) await opened;
      await instance.get(Database).query('DO SLEEP(0.005)');
      running[key] -= 1;
    }),
  );
  await rig.enqueue(
    kind,
    range(40).map((n) => (n < 20 ? { payload: 0, serialKey: 'a' } : { payload: 1, serialKey: 'b' })),
  );
  await expectCount(rig, "jobs WHERE kind = 'serial' AND state = 'SENT'", 20);
  open();
  await expectCount(rig, "jobs WHERE kind = 'serial' AND state = 'SENT'", 40);
  expect(most).toBe(1);
});

test('a database outage uses up no attempt, and a job that finished during it does not run again', async () => {
  const proxy = await TcpProxy.start(Number(new URL(rig.database.url).port || 3306));
  const cutOff = await rig.addPeer({ DATABASE_URL: proxy.through(rig.database.url) }, { roles: ['jobs'] });
  const outage = gate();
  let started = 0;
  const kind = cutOff.handle({ kind: 'outage', maxFailures: 1 }, async ({ payload }) => {
    started += 1;
    await outage.opened;
    if (payload === 1) await cutOff.get(Database).query('SELECT 1');
  });
  await cutOff.enqueue(kind, [
    { id: 'finished', payload: 0 },
    { id: 'querying', payload: 1 },
  ]);
  await eventually(() => expect(started).toBe(2));

  proxy.down();
  outage.open();
  await eventually(async () => expect(await counted('openrun_job_runs_total', { kind: 'outage' })).toBe(2));
  proxy.up();

  expect(await expectState('finished', 'SENT')).toMatchObject({ runs: 1, failures: 0 });
  expect(await expectState('querying', 'SENT')).toMatchObject({ runs: 2, failures: 0 });
  await cutOff.stop();
  await proxy.close();
});

test('shutdown lets a job finish, and hands back one that does not', async () => {
  const leaving = await rig.addPeer({}, { roles: ['jobs'] });
  const { open, opened } = gate();
  const kind = leaving.handle({ kind: 'leaving' }, async ({ payload, signal }) => {
    await (payload === 0 ? opened : once(signal, 'abort'));
  });
  await leaving.enqueue(kind, [
    { id: 'brief', payload: 0 },
    { id: 'endless', payload: 1 },
  ]);
  await expectCount(rig, "jobs WHERE kind = 'leaving' AND state = 'PROCESSING'", 2);

  const stopped = leaving.stop();
  open();
  await stopped;
  expect(await rig.jobs("kind = 'leaving'")).toMatchObject([
    { id: 'brief', state: 'SENT' },
    { id: 'endless', state: 'PENDING', failures: 0 },
  ]);
});
