import { Injectable } from '@nestjs/common';
import { Database, databaseTime, Transactions, type Transaction } from '@openrun/database';
import type { Traced } from '@openrun/telemetry';
import type { JobDefinition } from './job-definition.js';
import { noted, type Transition } from './job-transitions.js';
import { Job } from './job.entity.js';

interface Settlement extends Traced {
  job: Job;
  transition: Transition;
}

/** A lease outlasts the deadline by this much, which leaves time to record the outcome. */
const LEASE_MARGIN_MS = 5000;

/** The workers' side of the job table. Each transaction here ends before any job's own work begins. */
@Injectable()
export class JobsStore {
  private readonly settlements = this.transactions.group('settle jobs', (tx, batch: Settlement[]) =>
    this.settleAll(tx, batch),
  );

  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
  ) {}

  async kindsDue(kinds: string[]): Promise<string[]> {
    const probe = '(SELECT kind FROM jobs FORCE INDEX (by_due) WHERE kind = ? AND due_at <= NOW(3) LIMIT 1)';
    const rows = await this.database.query<{ kind: string }>(
      kinds.map(() => probe).join(' UNION ALL '),
      kinds,
    );
    return rows.map(({ kind }) => kind);
  }

  /** `more` says that other jobs may be due as well. */
  claim({ kind, deadlineMs }: JobDefinition, limit: number): Promise<{ jobs: Job[]; more: boolean }> {
    return this.transactions.run(async (tx) => {
      const due = await tx.select(
        Job,
        `FORCE INDEX (by_due) WHERE kind = ? AND due_at <= NOW(3)
           AND (serial_key IS NULL OR running_key IS NOT NULL
                OR (SELECT other.id FROM jobs AS other WHERE other.running_key = jobs.serial_key) IS NULL)
         ORDER BY due_at LIMIT ? FOR UPDATE SKIP LOCKED`,
        [kind, limit],
      );
      const keys = new Set<string>();
      const jobs = due.filter(({ serialKey }) => !serialKey || (!keys.has(serialKey) && keys.add(serialKey)));
      if (jobs.length === 0) return { jobs, more: false };

      const abandoned = jobs.filter(({ state }) => state === 'PROCESSING');
      for (const job of abandoned)
        job.history = noted(job, 'interrupted', 'The lease expired before an outcome was recorded.');
      await tx.upsert(Job, abandoned, ['history']);
      await tx.post(
        `UPDATE jobs FORCE INDEX (PRIMARY)
         SET state = 'PROCESSING', running_key = serial_key, runs = runs + 1, due_at = ?, updated_at = NOW(3) WHERE id IN (?)`,
        [databaseTime(deadlineMs + LEASE_MARGIN_MS), jobs.map(({ id }) => id)],
      );
      for (const job of jobs) job.runs += 1;
      return { jobs, more: due.length === limit };
    });
  }

  /** Resolves to false if the lease had run out and another worker has claimed the job. */
  settle(job: Job, transition: Transition): Promise<boolean> {
    return this.settlements.submit({ job, transition });
  }

  private async settleAll(tx: Transaction, batch: Settlement[]): Promise<boolean[]> {
    const stored = await tx.lock(
      Job,
      batch.map(({ job }) => job.id),
    );
    const isCurrent = ({ job }: Settlement): boolean => {
      const row = stored.get(job.id);
      return row?.state === 'PROCESSING' && row.runs === job.runs;
    };
    const updatedAt = databaseTime();
    const rows = batch.filter(isCurrent).map(({ job, transition: { delayMs, ...changes } }) => ({
      ...job,
      ...changes,
      runningKey: null,
      dueAt: delayMs === null ? null : databaseTime(delayMs),
      updatedAt,
    }));
    await tx.upsert(Job, rows, ['state', 'failures', 'history', 'runningKey', 'dueAt', 'updatedAt']);
    return batch.map(isCurrent);
  }
}
