import { Injectable } from '@nestjs/common';
import { runAs, schema, type Invariant, type Sql } from '@openrun/database';
import { Outbox, type ConsumerProgress } from '@openrun/messaging';
import { BrokerProgress, lagBetween, totalLag } from '../pipeline/broker-progress.js';
import { PipelineStore } from '../pipeline/pipeline.store.js';
import { sharedRuns } from '../shared-runs.js';
import { Snapshots } from '../snapshots.js';
import type { AuditReport, Violation } from './audit.schemas.js';

const MAX_ROWS = 100;
const BROKER_PATIENCE_MS = 5000;

/** Checks every module's invariants against one snapshot, which makes it safe and exact on a live shop. */
@Injectable()
export class Audit {
  /** One audit at a time: callers that arrive during one share the next. */
  readonly run = sharedRuns(() => this.check());

  constructor(
    private readonly snapshots: Snapshots,
    private readonly broker: BrokerProgress,
    private readonly outbox: Outbox,
    private readonly pipeline: PipelineStore,
  ) {}

  /** `doubt` is a reason, known only to the caller, why the pipeline may not be idle. */
  check(doubt?: string): Promise<AuditReport> {
    return runAs('maintenance', () => this.report(doubt));
  }

  private async report(doubt: string | undefined): Promise<AuditReport> {
    const startedAt = new Date();
    const before = await this.broker.read(BROKER_PATIENCE_MS);
    const findings = await this.snapshots.read(async (sql) => {
      const reason = doubt ?? (await this.whyNotIdle(sql, before));
      const checked: string[] = [];
      const skipped: AuditReport['skipped'] = [];
      const violations: Violation[] = [];
      for (const invariant of schema.invariants) {
        if (invariant.whenIdle && reason) {
          skipped.push({ invariant: invariant.name, reason });
          continue;
        }
        checked.push(invariant.name);
        const violation = await violationOf(sql, invariant);
        if (violation) violations.push(violation);
      }
      return { ok: violations.length === 0, violations, checked, skipped };
    });
    return { ...findings, startedAt: startedAt.toISOString(), durationMs: Date.now() - startedAt.getTime() };
  }

  /**
   * Undefined if the snapshot holds the effect of every event that it holds the cause of. An event leaves the outbox
   * only once the broker has it, and its offset is committed only once it is applied or parked.
   */
  private async whyNotIdle(sql: Sql, before: ConsumerProgress[] | undefined): Promise<string | undefined> {
    const after = before && (await this.broker.read(BROKER_PATIENCE_MS));
    if (!before || !after) return 'The broker is unreachable.';
    if ((await this.outbox.backlog(sql)).pending > 0) return 'Events are waiting in the outbox.';
    if (totalLag(lagBetween(before, after)) > 0) return 'Consumers have events to read.';

    const parked = (await this.pipeline.unfinishedJobs(sql)).find(({ kind }) => kind === 'parked_event');
    if (parked && parked.pending + parked.processing + parked.failed + parked.deadLetters > 0)
      return 'Parked events have yet to be applied or discarded.';
    return undefined;
  }
}

async function violationOf(sql: Sql, { name, rule, violations }: Invariant): Promise<Violation | undefined> {
  const rows = await sql.query(`SELECT * FROM (${violations}) AS violations LIMIT ${MAX_ROWS + 1}`);
  if (rows.length === 0) return undefined;
  return { invariant: name, rule, rows: rows.slice(0, MAX_ROWS), truncated: rows.length > MAX_ROWS };
}
