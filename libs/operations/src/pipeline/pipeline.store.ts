import { Injectable } from '@nestjs/common';
import type { Sql } from '@openrun/database';
import { JobRunner, Outbox, type Backlog } from '@openrun/messaging';
import { sharedRuns } from '../shared-runs.js';
import { Snapshots } from '../snapshots.js';
import type { JobKindSummary, PipelineSummary } from './pipeline.schemas.js';

export interface StoredWork extends Pick<PipelineSummary, 'jobs' | 'relays' | 'unownedLanes'> {
  backlog: Backlog;
}

const NO_JOBS = { pending: 0, processing: 0, failed: 0, deadLetters: 0, oldestDueMs: 0 };

/** The part of the pipeline that is in the database. */
@Injectable()
export class PipelineStore {
  /** In one snapshot, since events lead to jobs and jobs to events: no order of separate reads would catch both. */
  readonly read = sharedRuns<StoredWork>(() =>
    this.snapshots.read(async (sql) => ({
      backlog: await this.outbox.backlog(sql),
      jobs: await this.unfinishedJobs(sql),
      ...(await this.relays(sql)),
    })),
  );

  constructor(
    private readonly snapshots: Snapshots,
    private readonly outbox: Outbox,
    private readonly runner: JobRunner,
  ) {}

  /** The index skips finished jobs, however many there are. */
  async unfinishedJobs(sql: Sql): Promise<JobKindSummary[]> {
    const rows = await sql.query<JobKindSummary>(
      `SELECT kind, SUM(state = 'PENDING') AS pending, SUM(state = 'PROCESSING') AS processing,
              SUM(state = 'FAILED') AS failed, SUM(state = 'DEAD_LETTER') AS deadLetters,
              GREATEST(0, COALESCE(TIMESTAMPDIFF(MICROSECOND, MIN(due_at), NOW(3)) DIV 1000, 0)) AS oldestDueMs
       FROM jobs FORCE INDEX (by_state)
       WHERE state IN ('PENDING', 'PROCESSING', 'FAILED', 'DEAD_LETTER') GROUP BY kind`,
    );
    const kinds = new Set([...this.runner.kinds, ...rows.map(({ kind }) => kind)]);
    return [...kinds].sort().map((kind) => rows.find((row) => row.kind === kind) ?? { kind, ...NO_JOBS });
  }

  private async relays(sql: Sql): Promise<Pick<StoredWork, 'relays' | 'unownedLanes'>> {
    const live = await sql.query<{ id: string }>(
      'SELECT id FROM relay_leases WHERE expires_at > NOW(3) ORDER BY id',
    );
    const lanes = await sql.query<{ lane: number; owner: string | null }>(
      'SELECT lane, owner FROM relay_lanes ORDER BY lane',
    );
    const relays = live.map(({ id }) => ({
      id,
      lanes: lanes.filter(({ owner }) => owner === id).map(({ lane }) => lane),
    }));
    const owned = new Set(relays.flatMap((relay) => relay.lanes));
    return { relays, unownedLanes: lanes.map(({ lane }) => lane).filter((lane) => !owned.has(lane)) };
  }
}
