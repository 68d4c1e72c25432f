import { Injectable } from '@nestjs/common';
import { Database, firstIdAt, Retention, type ShopEvent, type Transaction } from '@openrun/database';
import { MessagingSettings } from '../messaging.settings.js';
import { InboxEntry, placeOf } from './inbox-entry.entity.js';

const DAY_MS = 86_400_000;

/** The events that each consumer has applied, written in the transaction that applies them. */
@Injectable()
export class Inbox {
  private readonly keepMs: number;

  constructor(
    private readonly database: Database,
    settings: MessagingSettings,
    retention: Retention,
  ) {
    this.keepMs = (settings.KAFKA_RETENTION_DAYS + 7) * DAY_MS;
    retention.add({
      table: 'inbox',
      where: 'stem < ? AND handled_at < ? AND stem NOT IN (?)',
      // An event's id begins with its time, so the primary key serves as the index on age.
      parameters: async (cutoff) => [
        firstIdAt(cutoff.getTime()),
        cutoff,
        ['', ...(await this.parkedIds(cutoff)).map((id) => placeOf(id).stem)],
      ],
      keepMs: this.keepMs,
    });
  }

  /** False for an event so old that its entry, if it ever had one, may have been purged. */
  remembers(event: ShopEvent): boolean {
    return Date.now() - event.time.getTime() < this.keepMs - DAY_MS;
  }

  /**
   * Hands `apply` the events that the consumer has not applied, and resolves to their number. If another instance
   * applies one of them meanwhile, the table refuses the second mark and the transaction reruns.
   */
  async once(
    tx: Transaction,
    consumer: string,
    events: ShopEvent[],
    apply: (fresh: ShopEvent[]) => Promise<void>,
  ): Promise<number> {
    const places = events.map(({ id }) => placeOf(id));
    const stored = await tx.select(InboxEntry, 'FORCE INDEX (PRIMARY) WHERE stem IN (?) AND consumer = ?', [
      [...new Set(places.map(({ stem }) => stem))],
      consumer,
    ]);
    const earlier = new Map(stored.map(({ stem, marks }) => [stem, marks]));

    const added = new Map<string, InboxEntry>();
    const handledAt = new Date();
    const fresh = events.filter((_, index) => {
      const { stem, mark } = places[index]!;
      const entry = added.get(stem) ?? { stem, consumer, marks: 0, eventCount: 0, handledAt };
      if (((earlier.get(stem) ?? 0) | entry.marks) & mark) return false;
      entry.marks += mark;
      entry.eventCount += 1;
      return added.set(stem, entry);
    });
    if (fresh.length === 0) return 0;

    await apply(fresh);
    // Last, since instances that read different partitions share rows.
    const entries = [...added.keys()].sort().map((stem) => added.get(stem)!);
    await tx.accumulate(InboxEntry, entries, ['marks', 'eventCount'], ['handledAt']);
    return fresh.length;
  }

  /** A replay may have applied these since they were parked. Their entries must be there when staff retry them. */
  private async parkedIds(cutoff: Date): Promise<string[]> {
    const rows = await this.database.query<{ id: string | null }>(
      `SELECT DISTINCT JSON_VALUE(payload, '$.headers.ce_id') AS id FROM jobs FORCE INDEX (by_state)
       WHERE state IN ('PENDING', 'PROCESSING', 'FAILED', 'DEAD_LETTER') AND kind = 'parked_event' AND created_at < ?`,
      [cutoff],
    );
    return rows.flatMap(({ id }) => id || []);
  }
}
