import { setTimeout as sleep } from 'node:timers/promises';
import { isUnavailable, type Routine, type Routines, type Transaction } from '@openrun/database';
import { inSpans, log } from '@openrun/telemetry';
import { Counter } from 'prom-client';
import { NotYet, PermanentFailure, type JobDefinition, type RunningJob } from './job-definition.js';
import { afterError, afterSuccess, type Transition } from './job-transitions.js';
import type { Job } from './job.entity.js';
import type { JobsStore } from './jobs.store.js';

export interface JobHandler<Payload = unknown> {
  /** Runs with no transaction open, and at least once. An error is retried, unless it is a `PermanentFailure`. */
  run(job: RunningJob<Payload>): Promise<void>;
  /** Tidies up when staff give the job up, in the same transaction. It may throw a `Problem` to forbid that. */
  discard?(tx: Transaction, payload: Payload, id: string): Promise<void>;
}

const SHUTDOWN_GRACE_MS = 5000;

const runs = new Counter({
  name: 'openrun_job_runs_total',
  help: 'Job runs by kind and by the state that they led to.',
  labelNames: ['kind', 'state'],
});

/** Runs the jobs of one kind, within that kind's own concurrency. */
export class JobWorker {
  readonly routine: Routine;
  private readonly running = new Map<AbortController, Promise<void>>();
  private stopping = false;
  private mayHaveMore = false;

  constructor(
    readonly definition: JobDefinition,
    readonly handler: JobHandler,
    private readonly store: JobsStore,
    private readonly backoffMs: number,
    routines: Routines,
  ) {
    this.routine = routines.create('jobs', `${definition.kind} jobs`, () => this.fill());
  }

  /** Gives running jobs a moment to finish, then interrupts them and hands them back. */
  async stop(): Promise<void> {
    this.stopping = true;
    await this.routine.stop();
    const grace = setTimeout(() => {
      for (const abort of this.running.keys()) abort.abort(new NotYet('The instance shut down.', 0));
    }, SHUTDOWN_GRACE_MS);
    await Promise.all(this.running.values());
    clearTimeout(grace);
  }

  private async fill(): Promise<boolean> {
    const free = this.definition.concurrency - this.running.size;
    this.mayHaveMore = true;
    if (free === 0) return false;
    const { jobs, more } = await this.store.claim(this.definition, free);
    this.mayHaveMore = more;
    for (const job of jobs) {
      const abort = new AbortController();
      const done = this.process(job, abort).finally(() => {
        this.running.delete(abort);
        if (this.mayHaveMore || job.serialKey) this.routine.wake();
      });
      this.running.set(abort, done);
    }
    return more;
  }

  private async process(job: Job, abort: AbortController): Promise<void> {
    const { kind, maxFailures } = this.definition;
    const transition = await inSpans(`job ${kind}`, [job], () => this.run(job, abort)).then(
      () => afterSuccess(job),
      (error: unknown) => afterError(job, error, { maxFailures, backoffMs: this.backoffMs }),
    );
    runs.inc({ kind, state: transition.state });
    if (transition.state === 'DEAD_LETTER') log.error({ kind, jobId: job.id }, 'A job became a dead letter');
    await this.record(job, transition);
  }

  private async run({ id, payload, runs: run, createdAt }: Job, abort: AbortController): Promise<void> {
    const { schema, deadlineMs } = this.definition;
    const parsed = schema.safeParse(payload);
    if (!parsed.success)
      throw new PermanentFailure('The payload does not fit its kind.', { cause: parsed.error });

    const { signal } = abort;
    const deadline = setTimeout(
      () => abort.abort(new Error(`No result within ${deadlineMs} ms.`)),
      deadlineMs,
    );
    try {
      await new Promise((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason));
        this.handler.run({ id, payload: parsed.data, run, createdAt, signal }).then(resolve, reject);
      });
    } finally {
      clearTimeout(deadline);
    }
  }

  /** Waits out an outage, since the alternative is to do the job again. */
  private async record(job: Job, transition: Transition): Promise<void> {
    for (;;) {
      try {
        if (!(await this.store.settle(job, transition)))
          log.warn({ jobId: job.id }, 'A job outlived its lease');
        return;
      } catch (error) {
        if (this.stopping || !isUnavailable(error)) {
          return log.error(
            { err: error, jobId: job.id },
            "Could not record a job's outcome; it will run again",
          );
        }
        await sleep(500);
      }
    }
  }
}
