import { Injectable } from '@nestjs/common';
import { firstIdAt, Retention, type ShopEvent, type Transaction } from '@openrun/database';
import { MessagingSettings } from '../messaging.settings.js';
import { InboxEntry } from './inbox-entry.entity.js';

const DAY_MS = 86_400_000;

/** The events that each consumer has applied, written in the transaction that applies them. */
@Injectable()
export class Inbox {
  private readonly keepMs: number;

  constructor(settings: MessagingSettings, retention: Retention) {
    this.keepMs = (settings.KAFKA_RETENTION_DAYS + 7) * DAY_MS;
    retention.add({
      table: 'inbox',
      where: 'event_id < ? AND handled_at < ?',
      // An event's id begins with its time, so the primary key serves as the index on age.
      parameters: (cutoff) => [firstIdAt(cutoff.getTime()), cutoff],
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
  record(tx: Transaction, consumer: string, events: ShopEvent[]): Promise<void> {
    const handledAt = new Date();
    return tx.insert(
      InboxEntry,
      events.map(({ id }) => ({ consumer, eventId: id, handledAt })),
    );
  }
}
