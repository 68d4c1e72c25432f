import { Injectable } from '@nestjs/common';
import { Database, firstIdAt, Retention, type ShopEvent, type Transaction } from '@openrun/database';
import { MessagingSettings } from '../messaging.settings.js';
import { InboxEntry } from './inbox-entry.entity.js';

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
      where: 'event_id < ? AND handled_at < ? AND event_id NOT IN (?)',
      // An event's id begins with its time, so the primary key serves as the index on age.
      parameters: async (cutoff) => [
        firstIdAt(cutoff.getTime()),
        cutoff,
        ['', ...(await this.parkedIds(cutoff))],
      ],
      keepMs: this.keepMs,
    });
  }

  /** False for an event so old that its entry, if it ever had one, may have been purged. */
  remembers(event: ShopEvent): boolean {
    return Date.now() - event.time.getTime() < this.keepMs - DAY_MS;
  }

  /** The events that the consumer has not applied. */
  async unseen(tx: Transaction, consumer: string, events: ShopEvent[]): Promise<ShopEvent[]> {
    const entries = await tx.query<{ id: string }>(
      'SELECT event_id AS id FROM inbox WHERE consumer = ? AND event_id IN (?)',
      [consumer, events.map(({ id }) => id)],
    );
    const seen = new Set(entries.map(({ id }) => id));
    return events.filter(({ id }) => !seen.has(id) && seen.add(id));
  }

  /** If one of them is already there, or another instance races, the transaction reruns. */
  async record(tx: Transaction, consumer: string, events: ShopEvent[]): Promise<void> {
    const handledAt = new Date();
    await tx.insert(
      InboxEntry,
      events.map(({ id }) => ({ consumer, eventId: id, handledAt })),
    );
    await tx.flush();
  }

  /** A replay may have applied these since they were parked. Their entries must be there when staff retry them. */
  private async parkedIds(cutoff: Date): Promise<string[]> {
    const rows = await this.database.query<{ id: string | null }>(
      `SELECT DISTINCT JSON_VALUE(payload, '$.headers.ce_id') AS id FROM jobs FORCE INDEX (by_state)
       WHERE state IN ('PENDING', 'PROCESSING', 'FAILED', 'DEAD_LETTER') AND kind = 'parked_event' AND created_at < ?`,
      [cutoff],
    );
    return rows.flatMap(({ id }) => id ?? []);
  }
}
