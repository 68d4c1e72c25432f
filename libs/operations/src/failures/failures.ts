import { Injectable } from '@nestjs/common';
import { Database } from '@openrun/database';
import { notFound, toPage, type Page } from '@openrun/http';
import { Job } from '@openrun/messaging';
import { z } from 'zod';
import { FailureActions } from './failure-actions.js';
import { FAILURE_STATES, type Failure, type FailureDetail, type FailuresQuery } from './failures.schemas.js';

type Listed = Pick<
  Job,
  'id' | 'kind' | 'state' | 'failures' | 'history' | 'dueAt' | 'createdAt' | 'updatedAt'
>;

const withBytes = z.object({ valueBase64: z.string() });

/** Jobs that are FAILED or DEAD_LETTER. Parked events and held keys are among them. */
@Injectable()
export class Failures {
  constructor(
    private readonly database: Database,
    private readonly actions: FailureActions,
  ) {}

  /** Latest failure first. A job that is retried and fails again moves to the front, so paging never meets it twice. */
  async list({ kind, state, since, until, limit, cursor }: FailuresQuery): Promise<Page<Failure>> {
    const conditions: [string, ...unknown[]][] = [];
    if (kind) conditions.push(['kind = ?', kind]);
    if (since) conditions.push(['updated_at >= ?', since]);
    if (until) conditions.push(['updated_at < ?', until]);
    if (cursor) {
      const at = new Date(Number(cursor[0]));
      conditions.push(['(updated_at < ? OR (updated_at = ? AND id < ?))', at, at, cursor[1]]);
    }

    // The index is in order within one state only. Payloads stay behind, as a parked event's may be a megabyte.
    const states = state ? [state] : FAILURE_STATES;
    const newest = `ORDER BY updatedAt DESC, id DESC LIMIT ${limit + 1}`;
    const ofOneState = `(
      SELECT id, kind, state, failures, history, due_at AS dueAt, created_at AS createdAt, updated_at AS updatedAt
      FROM jobs FORCE INDEX (by_state)
      WHERE ${['state = ?', ...conditions.map(([sql]) => sql)].join(' AND ')} ${newest})`;
    const rows = await this.database.query<Omit<Listed, 'history'> & { history: string }>(
      `${states.map(() => ofOneState).join(' UNION ALL ')} ${newest}`,
      states.flatMap((one) => [one, ...conditions.flatMap(([, ...values]) => values)]),
    );
    return toPage(
      rows.map((row) => toFailure({ ...row, history: JSON.parse(row.history) })),
      limit,
      ({ updatedAt, id }) => [Date.parse(updatedAt), id],
    );
  }

  /** A job in any state, so that an operator can see what came of a retry. */
  async show(id: string): Promise<FailureDetail> {
    const [job] = await this.database.find(Job, [id]);
    if (!job) throw notFound('job');
    const bytes = withBytes.safeParse(job.payload).data;
    return {
      ...toFailure(job),
      payload: job.payload,
      ...(bytes && { valueText: Buffer.from(bytes.valueBase64, 'base64').toString() }),
      attempts: job.history,
      actions: (await this.actions.list({ jobId: id, limit: 100 })).items,
    };
  }
}

function toFailure({ id, kind, state, failures, history, dueAt, createdAt, updatedAt }: Listed): Failure {
  return {
    id,
    kind,
    state,
    failures,
    lastError: history.at(-1)?.error ?? null,
    nextAttemptAt: dueAt?.toISOString() ?? null,
    createdAt: createdAt.toISOString(),
    updatedAt: updatedAt.toISOString(),
  };
}
