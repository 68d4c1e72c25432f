import { Injectable } from '@nestjs/common';
import { databaseTime, defineEvent, newId, Retention, type Transaction } from '@openrun/database';
import { currentTraceparent, type Traced } from '@openrun/telemetry';
import { z } from 'zod';
import { MessagingSettings } from '../messaging.settings.js';
import type { JobDefinition } from './job-definition.js';
import { afterFailure, type Transition } from './job-transitions.js';
import { Job } from './job.entity.js';

export interface NewJob<Payload> extends Traced {
  payload: Payload;
  /** Up to 64 characters. If a job already has this id, nothing is added. */
  id?: string;
  delayMs?: number;
  /** Jobs of one kind that share this key (up to 64 characters) run one at a time, across instances, in any order. */
  serialKey?: string;
  /** For work that has already been tried once. */
  failure?: { cause: unknown; permanent: boolean };
}

export const JobsDue = defineEvent({
  type: 'jobs.due',
  description: 'Jobs of this kind are ready to run.',
  schema: z.object({ kind: z.string() }),
  key: ({ kind }) => kind,
});

@Injectable()
export class Jobs {
  constructor(
    private readonly settings: MessagingSettings,
    retention: Retention,
  ) {
    const keepMs = settings.JOB_RETENTION_DAYS * 86_400_000;
    for (const state of ['SENT', 'DISCARDED']) {
      retention.add({ table: 'jobs', where: `state = '${state}' AND updated_at < ?`, keepMs });
    }
  }

  /** The jobs exist if and only if the transaction commits. */
  async enqueue<Payload>(
    tx: Transaction,
    definition: JobDefinition<Payload>,
    jobs: NewJob<NoInfer<Payload>>[],
  ): Promise<void> {
    const { kind, maxFailures } = definition;
    const policy = { maxFailures, backoffMs: this.settings.JOB_BACKOFF_MS };
    const now = databaseTime();
    const rows = jobs.map(({ payload, id = newId(), delayMs = 0, serialKey, failure, traceparent }): Job => {
      const fresh: Transition = { state: 'PENDING', failures: 0, history: [], delayMs };
      const start = failure ? afterFailure(fresh, failure.cause, failure.permanent, policy) : fresh;
      return {
        id,
        kind,
        state: start.state,
        payload,
        serialKey: serialKey ? `${kind} ${serialKey}` : null,
        runningKey: null,
        runs: 0,
        failures: start.failures,
        history: start.history,
        traceparent: traceparent ?? currentTraceparent() ?? null,
        dueAt: start.delayMs === null ? null : databaseTime(start.delayMs),
        createdAt: now,
        updatedAt: now,
      };
    });
    await tx.upsert(Job, rows, ['id']);
    if (jobs.some(({ delayMs }) => !delayMs)) tx.publish(JobsDue, { kind });
  }

  /** Makes failed jobs and dead letters due now, with a fresh allowance of failures. Returns those that it changed. */
  async retry(tx: Transaction, ids: string[]): Promise<Job[]> {
    const jobs = await this.lockFailures(tx, ids);
    const now = databaseTime();
    const due = jobs.map((job): Job => ({
      ...job,
      state: 'PENDING',
      failures: 0,
      dueAt: now,
      updatedAt: now,
    }));
    await tx.upsert(Job, due, ['state', 'failures', 'dueAt', 'updatedAt']);
    for (const kind of new Set(jobs.map((job) => job.kind))) tx.publish(JobsDue, { kind });
    return jobs;
  }

  async lockFailures(tx: Transaction, ids: string[]): Promise<Job[]> {
    return [...(await tx.lock(Job, ids)).values()].filter(
      ({ state }) => state === 'FAILED' || state === 'DEAD_LETTER',
    );
  }
}
