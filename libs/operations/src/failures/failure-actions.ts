import { Injectable } from '@nestjs/common';
import { Database, databaseTime, newId, Retention, type Transaction } from '@openrun/database';
import { toPage, type Page } from '@openrun/http';
import type { Job } from '@openrun/messaging';
import { FailureAction } from './failure-action.entity.js';
import type { ActionsQuery, ActionView } from './failures.schemas.js';

export type Decision = Pick<FailureAction, 'action' | 'actor' | 'via' | 'reason'>;

const KEEP_MS = 365 * 86_400_000;

/** The record of who retried or discarded what. */
@Injectable()
export class FailureActions {
  constructor(
    private readonly database: Database,
    retention: Retention,
  ) {
    retention.add({ table: 'failure_actions', where: 'created_at < ?', keepMs: KEEP_MS });
  }

  record(tx: Transaction, decision: Decision, jobs: Job[]): Promise<void> {
    const createdAt = databaseTime();
    return tx.insert(
      FailureAction,
      jobs.map(({ id: jobId, kind }) => ({ id: newId(), ...decision, jobId, kind, createdAt })),
    );
  }

  async list({ jobId, limit, cursor }: ActionsQuery): Promise<Page<ActionView>> {
    const rows = await this.database.select(
      FailureAction,
      'WHERE (? IS NULL OR job_id = ?) AND (? IS NULL OR id < ?) ORDER BY id DESC LIMIT ?',
      [jobId, jobId, cursor?.[0], cursor?.[0], limit + 1],
    );
    const actions = rows.map((row) => ({ ...row, createdAt: row.createdAt.toISOString() }));
    return toPage(actions, limit, ({ id }) => [id]);
  }
}
