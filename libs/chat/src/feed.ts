import { Injectable } from '@nestjs/common';
import { Database, Retention, type Transaction } from '@openrun/database';
import { FeedEntry } from './chat.entities.js';

/** A stream needs only the entries written since it opened, and this is twice as long as one may stay open. */
const KEEP_MS = 30 * 60_000;

/** Tells every instance which rooms have changed, in one row for each transaction. */
@Injectable()
export class Feed {
  constructor(
    private readonly database: Database,
    retention: Retention,
  ) {
    retention.add({ table: 'chat_feed', where: 'created_at < ?', keepMs: KEEP_MS });
  }

  /**
   * Call it last. The head stays locked until the commit, so positions commit in order and a reader can resume
   * from one, which it could not from an auto-increment id.
   */
  async add(tx: Transaction, roomIds: Iterable<string>, { inInbox }: { inInbox: boolean }): Promise<void> {
    const distinct = [...new Set(roomIds)];
    if (distinct.length === 0) return;
    await tx.post('UPDATE chat_feed_head SET position = position + 1 WHERE id = 1');
    await tx.post(
      `INSERT INTO chat_feed (position, room_ids, in_inbox, created_at)
       SELECT position, ?, ?, NOW(3) FROM chat_feed_head WHERE id = 1`,
      [JSON.stringify(distinct), inInbox],
    );
  }

  async head(): Promise<number> {
    const [head] = await this.database.query<{ position: number }>('SELECT position FROM chat_feed_head');
    return head!.position;
  }

  after(position: number, limit: number): Promise<FeedEntry[]> {
    return this.database.select(FeedEntry, 'WHERE position > ? ORDER BY position LIMIT ?', [position, limit]);
  }
}
