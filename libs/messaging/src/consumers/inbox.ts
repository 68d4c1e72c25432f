import { Injectable } from '@nestjs/common';
import { Retention, type ShopEvent, type Transaction } from '@openrun/database';
import { MessagingSettings } from '../messaging.settings.js';
import { InboxEntry } from './inbox-entry.entity.js';

const DAY_MS = 86_400_000;

/** The events that each consumer has applied, written in the transaction that applies them. */
@Injectable()
export class Inbox {
  private readonly keepMs: number;

  constructor(settings: MessagingSettings, retention: Retention) {
    this.keepMs = (settings.KAFKA_RETENTION_DAYS + 7) * DAY_MS;
    retention.add({ table: 'inbox', where: 'handled_at < ?', keepMs: this.keepMs });
  }

  /** False for an event so old that its entry, if it ever had one, may have been purged. */
  remembers(event: ShopEvent): boolean {
    return Date.now() - event.time.getTime() < this.keepMs - DAY_MS;
  }

  /** Records the events and returns those that are new. If another instance races, one of the two reruns. */
  async admit(tx: Transaction, consumer: string, events: ShopEvent[]): Promise<ShopEvent[]> {
    const entries = await tx.query<{ id: string }>(
      'SELECT event_id AS id FROM inbox WHERE consumer = ? AND event_id IN (?)',
      [consumer, events.map(({ id }) => id)],
    );
    const seen = new Set(entries.map(({ id }) => id));
    const fresh = events.filter(({ id }) => !seen.has(id) && seen.add(id));

    const handledAt = new Date();
    await tx.insert(
      InboxEntry,
      fresh.map(({ id }) => ({ consumer, eventId: id, handledAt })),
    );
    return fresh;
  }
}
