import { crc32 } from 'node:zlib';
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
import { LANE_COUNT, OutboxRow } from './outbox.entities.js';

/** A quarter of what a Kafka broker takes by default. */
const MAX_EVENT_BYTES = 256 * 1024;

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
  async write(tx: Transaction, events: ShopEvent[]): Promise<void> {
    const rows = events
      .filter(({ definition }) => definition.topic)
      .map((event) => {
        const sealed = seal(event);
        if (Buffer.byteLength(sealed.data) > MAX_EVENT_BYTES) {
          throw new Error(
            `An event may have ${MAX_EVENT_BYTES} bytes, and this ${sealed.type} has more. Send ids instead.`,
          );
        }
        return Object.assign(sealed, { lane: crc32(sealed.eventKey) % LANE_COUNT });
      });
    await tx.insert(OutboxRow, rows);
  }

  async backlog(sql: Sql = this.database): Promise<Backlog> {
    const [row] = await sql.query<{ pending: number; oldest: Date | null; heldKeys: number }>(
      `SELECT (SELECT COUNT(*) FROM outbox) AS pending,
              (SELECT time FROM outbox ORDER BY id LIMIT 1) AS oldest,
              (SELECT COUNT(*) FROM outbox_held_keys) AS heldKeys`,
    );
    const { pending, oldest, heldKeys } = row!;
    return { pending, oldestMs: oldest ? Math.max(0, Date.now() - oldest.getTime()) : 0, heldKeys };
  }
}
