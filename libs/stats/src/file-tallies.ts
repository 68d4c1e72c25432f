import { Injectable } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { Retention, Routines, Transactions, type Transaction } from '@openrun/database';
import { Calendar, HOUR_MS, INTERVALS, KEPT_MS, minuteOf } from './calendar.js';
import { MEASURES } from './figures.js';
import { Bucket, Tally, Total } from './stats.entities.js';
import { Sums } from './sums.js';

const BATCH = 500;

/**
 * Moves the tallies of minutes that have ended into the minute, hour and day buckets and the totals. Those four rows are
 * thus written once a minute for a product, and not for each of its events. No figure waits for this.
 */
@Injectable()
export class FileTallies {
  private readonly routine = this.routines.create('jobs', 'stats filing', () => this.fileBatch());
  /** Where the pass has got to, so that it steps over the current minute's tallies only once. */
  private fromSubject = '';

  constructor(
    private readonly transactions: Transactions,
    private readonly calendar: Calendar,
    private readonly routines: Routines,
    retention: Retention,
  ) {
    for (const grain of ['minute', 'hour'] as const) {
      // The spare hour protects a read that is under way, or that comes from an instance whose clock is behind.
      const keepMs = KEPT_MS[grain] + HOUR_MS;
      retention.add({ table: 'stats_buckets', where: `grain = '${grain}' AND start < ?`, keepMs });
    }
  }

  @Interval(5000)
  wake(): void {
    this.routine.wake();
  }

  private async fileBatch(): Promise<boolean> {
    const filed = await this.transactions.run((tx) => this.file(tx));
    const more = filed.length === BATCH;
    this.fromSubject = more ? filed.at(-1)!.subject : '';
    return more;
  }

  private async file(tx: Transaction): Promise<Tally[]> {
    const tallies = await tx.select(
      Tally,
      'WHERE subject >= ? AND start < ? ORDER BY subject, start LIMIT ? FOR UPDATE SKIP LOCKED',
      [this.fromSubject, new Date(minuteOf(Date.now())), BATCH],
    );
    if (tallies.length === 0) return [];

    const buckets = new Sums<Pick<Bucket, 'grain' | 'start' | 'subject'>>(
      ({ grain, start, subject }) => `${grain} ${+start} ${subject}`,
    );
    const totals = new Sums<Pick<Total, 'subject'>>(({ subject }) => subject);
    for (const tally of tallies) {
      const { subject } = tally;
      totals.add({ subject }, tally);
      for (const grain of INTERVALS) {
        const { start } = this.calendar.bucketOf(grain, tally.start.getTime());
        buckets.add({ grain, start: new Date(start), subject }, tally);
      }
    }

    await tx.accumulate(Bucket, buckets.inLockOrder(), MEASURES);
    await tx.accumulate(Total, totals.inLockOrder(), MEASURES);
    // Left to itself MySQL scans a small table, and would wait for the rows that a consumer holds.
    await tx.execute(
      'DELETE stats_tallies FROM stats_tallies FORCE INDEX (PRIMARY) WHERE (subject, start) IN (?)',
      [tallies.map(({ subject, start }) => [subject, start])],
    );
    return tallies;
  }
}
