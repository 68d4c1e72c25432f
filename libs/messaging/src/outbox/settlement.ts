import { Injectable } from '@nestjs/common';
import { Database } from '@openrun/database';
import { log } from '@openrun/telemetry';
import { Counter } from 'prom-client';
import type { SealedEvent } from '../cloud-events.js';
import { HeldKeys } from './held-keys.js';
import { Lanes, type Holding } from './lanes.js';
import type { OutboxRow } from './outbox.entities.js';

export interface Batch {
  holding: Holding;
  rows: Map<OutboxRow, SealedEvent[]>;
  /** The events that were not sent because their key is held. */
  heldBack: Set<SealedEvent>;
}

/** Each settling is a commit that buyers' commits queue behind, so small batches share one. */
const GATHER = { ms: 100, events: 500 };

const FENCED = `outbox FORCE INDEX (PRIMARY) STRAIGHT_JOIN relay_lanes
  ON relay_lanes.lane = outbox.lane AND (relay_lanes.lane, relay_lanes.epoch) IN (?)`;

const settled = new Counter({
  name: 'openrun_relay_settled_total',
  help: 'Events acknowledged and removed from the outbox.',
});

/** The batches that the broker has acknowledged and that are still in the outbox, and their removal. */
@Injectable()
export class Settlement {
  private readonly batches: (Batch & { at: number })[] = [];
  private failed = false;

  constructor(
    private readonly database: Database,
    private readonly lanes: Lanes,
    private readonly heldKeys: HeldKeys,
  ) {}

  /** The rows that must not be sent again. */
  get rowIds(): bigint[] {
    return this.batches.flatMap(({ rows }) => [...rows.keys()].map(({ id }) => BigInt(id)));
  }

  /** Infinite while there is nothing to settle. */
  get dueInMs(): number {
    const rows = this.batches.flatMap((batch) => [...batch.rows.keys()]);
    const events = rows.reduce((sum, { eventCount }) => sum + eventCount, 0);
    if (this.urgent || events >= GATHER.events) return 0;
    return Math.max(0, Math.ceil((this.batches[0]?.at ?? Infinity) + GATHER.ms - performance.now()));
  }

  /** Whether nothing more may be read until it is done. What was held back must be read again before later events. */
  get urgent(): boolean {
    return this.failed || this.batches.some(({ heldBack }) => heldBack.size > 0);
  }

  add(batch: Batch): void {
    this.batches.push({ ...batch, at: performance.now() });
  }

  /** Deletes the rows that were sent whole, and leaves in the others just what was held back. */
  async settle(): Promise<void> {
    const batches = [...this.batches];
    if (batches.length === 0) return;
    this.failed = true;
    // Lanes change only once all is settled, so a later batch has the same ones.
    const { holding } = batches[0]!;
    const sent: bigint[] = [];
    const waiting: bigint[] = [];
    let eventCount = 0;
    for (const { rows, heldBack } of batches) {
      for (const [row, events] of rows) {
        const rest = events.filter((event) => heldBack.has(event));
        eventCount += events.length - rest.length;
        if (rest.length === 0) sent.push(BigInt(row.id));
        else if (rest.length === events.length) waiting.push(BigInt(row.id));
        else await this.keep(row, rest, holding);
      }
    }
    if (waiting.length > 0) {
      const mark = `UPDATE ${FENCED} SET held_under = ? WHERE id IN (?)`;
      await this.database.execute(mark, [holding, this.heldKeys.digest, waiting]);
    }
    const remove = `DELETE outbox FROM ${FENCED} WHERE outbox.id IN (?)`;
    const deleted = sent.length > 0 ? await this.database.execute(remove, [holding, sent]) : 0;
    this.batches.splice(0, batches.length);
    this.failed = false;

    if (deleted === sent.length) return settled.inc(eventCount);
    log.warn({ refused: sent.length - deleted }, 'Rows were gone, or their lane has passed to another relay');
    this.lanes.forget();
  }

  /** The count tells whether staff have discarded one of the row's events since it was read. */
  private keep({ id, eventCount }: OutboxRow, rest: SealedEvent[], holding: Holding): Promise<number> {
    return this.database.execute(
      `UPDATE ${FENCED} SET events = ?, event_count = ?, held_under = ? WHERE id = ? AND event_count = ?`,
      [holding, JSON.stringify(rest), rest.length, this.heldKeys.digest, BigInt(id), eventCount],
    );
  }
}
