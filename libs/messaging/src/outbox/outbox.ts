import { Injectable } from '@nestjs/common';
import {
  BeforeCommit,
  Database,
  EveryEvent,
  type ShopEvent,
  type Sql,
  type Transaction,
} from '@openrun/database';
import { seal } from '../cloud-events.js';
import { OutboxRow } from './outbox.entities.js';
import { pack } from './packing.js';

export interface Backlog {
  pending: number;
  oldestMs: number;
  heldKeys: number;
}

@Injectable()
export class Outbox {
  constructor(private readonly database: Database) {}

  /** The last write of a transaction. Its row locks are still held, so for a locked key, id order is commit order. */
  @BeforeCommit(EveryEvent)
  write(tx: Transaction, events: ShopEvent[]): Promise<void> {
    return tx.insert(OutboxRow, pack(events.filter(({ definition }) => definition.topic).map(seal)));
  }

  async backlog(sql: Sql = this.database): Promise<Backlog> {
    const [row] = await sql.query<{ pending: number; oldest: Date | null; heldKeys: number }>(
      `SELECT (SELECT COALESCE(SUM(event_count), 0) FROM outbox) AS pending,
              (SELECT time FROM outbox ORDER BY id LIMIT 1) AS oldest,
              (SELECT COUNT(*) FROM outbox_held_keys) AS heldKeys`,
    );
    const { pending, oldest, heldKeys } = row!;
    return { pending, oldestMs: oldest ? Math.max(0, Date.now() - oldest.getTime()) : 0, heldKeys };
  }
}
