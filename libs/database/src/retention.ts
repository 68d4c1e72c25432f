import { Injectable } from '@nestjs/common';
import { Cron, CronExpression } from '@nestjs/schedule';
import { Database } from './database.js';
import { Routines } from './routines.js';

interface Rule {
  table: string;
  /** Picks rows older than the cut-off `?`, through an index: `created_at < ?`. */
  where: string;
  /** For a condition that takes other parameters than the cut-off alone. */
  parameters?: (cutoff: Date) => unknown[] | Promise<unknown[]>;
  keepMs: number;
}

/** Small enough that a delete holds its locks for milliseconds. */
const BATCH = 1000;

/** Deletes rows that have outlived their use. */
@Injectable()
export class Retention {
  private readonly rules: Rule[] = [];
  private readonly routine = this.routines.create('jobs', 'retention', () => this.purgeBatch());

  constructor(
    private readonly database: Database,
    private readonly routines: Routines,
  ) {}

  add(rule: Rule): void {
    this.rules.push(rule);
  }

  @Cron(CronExpression.EVERY_MINUTE)
  wake(): void {
    this.routine.wake();
  }

  /** Deletes one batch under each rule, and tells whether more is left. */
  async purgeBatch(): Promise<boolean> {
    let more = false;
    for (const { table, where, parameters, keepMs } of this.rules) {
      const cutoff = new Date(Date.now() - keepMs);
      const deleted = await this.database.execute(
        `DELETE FROM ${table} WHERE ${where} LIMIT ${BATCH}`,
        (await parameters?.(cutoff)) ?? [cutoff],
      );
      more ||= deleted === BATCH;
    }
    return more;
  }
}
