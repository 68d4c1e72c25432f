import { Injectable } from '@nestjs/common';
import { Database, databaseTime, Transactions, type Transaction } from '@openrun/database';
import { Problem } from '@openrun/http';
import { Job, JobRunner, Jobs } from '@openrun/messaging';
import type { Operator } from './failure-action.entity.js';
import { FailureActions, type Decision } from './failure-actions.js';
import { Failures } from './failures.js';
import {
  MAX_PER_CALL,
  type Resolution,
  type Retried,
  type RetryDue,
  type Selection,
} from './failures.schemas.js';

export type Remedy = 'retry' | 'discard';

type Tally = Omit<Resolution, 'nextCursor'>;

/** Keeps each transaction short, and its locks out of the workers' way. */
const PER_TRANSACTION = 100;

@Injectable()
export class ResolveFailures {
  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
    private readonly failures: Failures,
    private readonly actions: FailureActions,
    private readonly jobs: Jobs,
    private readonly runner: JobRunner,
  ) {}

  /** One that is refused does not stop the rest. */
  async many(action: Remedy, selection: Selection, operator: Operator): Promise<Resolution> {
    const { filter, cursor, reason = null } = selection;
    const page = filter && (await this.failures.list({ ...filter, cursor, limit: MAX_PER_CALL }));
    const ids = page?.items.map(({ id }) => id) ?? [...new Set(selection.ids)];

    const tally: Tally = { changed: 0, refused: [] };
    for (let start = 0; start < ids.length; start += PER_TRANSACTION)
      await this.applyOrSplit(
        { action, reason, ...operator },
        ids.slice(start, start + PER_TRANSACTION),
        tally,
      );
    return { ...tally, nextCursor: page?.nextCursor ?? null };
  }

  async one(action: Remedy, id: string, operator: Operator, reason: string | null = null): Promise<void> {
    if ((await this.apply({ action, reason, ...operator }, [id])).length > 0) return;
    const { state } = await this.failures.show(id);
    throw new Problem(409, 'not_failed', `This job is ${state}, not FAILED or DEAD_LETTER.`);
  }

  /**
   * Cuts short the backoff of FAILED jobs. Unlike a retry it keeps their count of failures and leaves dead letters
   * alone, so no schedule can keep a hopeless job alive.
   */
  async retryDue({ kind, waitedSeconds }: RetryDue, operator: Operator): Promise<Retried> {
    const [clock] = await this.database.query<{ until: Date }>('SELECT ? AS until', [
      databaseTime(-waitedSeconds * 1000),
    ]);
    const due = { kind, state: 'FAILED', until: clock!.until, limit: PER_TRANSACTION } as const;
    // Each batch leaves the filter: a job that fails again does so after `until`.
    for (let changed = 0; ;) {
      const { items, nextCursor } = await this.failures.list(due);
      const ids = items.map(({ id }) => id);
      changed += (await this.apply({ action: 'retry_due', reason: null, ...operator }, ids)).length;
      if (!nextCursor) return { changed };
    }
  }

  private async applyOrSplit(decision: Decision, ids: string[], tally: Tally): Promise<void> {
    try {
      const changed = await this.apply(decision, ids);
      tally.changed += changed.length;
      for (const id of ids.filter((one) => !changed.includes(one)))
        tally.refused.push({ id, code: 'not_failed', detail: 'No FAILED or DEAD_LETTER job has this id.' });
    } catch (error) {
      // A job's own module may forbid discarding it, which rolls back its whole batch.
      if (!(error instanceof Problem)) throw error;
      if (ids.length === 1) tally.refused.push({ id: ids[0]!, code: error.code, detail: error.message });
      else for (const id of ids) await this.applyOrSplit(decision, [id], tally);
    }
  }

  /** Resolves to the ids of the jobs that it changed. */
  private apply(decision: Decision, ids: string[]): Promise<string[]> {
    return this.transactions.run(async (tx) => {
      const jobs = await this.change(tx, decision, ids);
      await this.actions.record(tx, decision, jobs);
      return jobs.map(({ id }) => id);
    });
  }

  private async change(tx: Transaction, { action }: Decision, ids: string[]): Promise<Job[]> {
    if (action === 'retry') return this.jobs.retry(tx, ids);
    if (action === 'discard') return this.runner.discard(tx, ids);

    const now = databaseTime();
    const due = [...(await tx.lock(Job, ids)).values()]
      .filter(({ state }) => state === 'FAILED')
      .map((job): Job => ({ ...job, state: 'PENDING', dueAt: now, updatedAt: now }));
    await tx.upsert(Job, due, ['state', 'dueAt', 'updatedAt']);
    return due;
  }
}
