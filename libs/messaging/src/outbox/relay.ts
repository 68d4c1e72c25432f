import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import {
  AfterCommit,
  Database,
  EveryEvent,
  Retention,
  Routines,
  runAs,
  ServedRoles,
  type ShopEvent,
} from '@openrun/database';
import { inSpans, log } from '@openrun/telemetry';
import { Counter, Histogram } from 'prom-client';
import { toMessage } from '../cloud-events.js';
import { Transport, Unsendable } from '../transport.js';
import { HeldKeys } from './held-keys.js';
import { Lanes, type Holding } from './lanes.js';
import { OutboxRow } from './outbox.entities.js';

const BATCH_ROWS = 2000;
/** Under the 1 MB that a broker takes for one partition by default. */
const BATCH_BYTES = 900_000;
const HEADER_BYTES = 250;
const RETRY_MS = 500;

const sends = new Counter({
  name: 'openrun_relay_sends_total',
  help: 'Events handed to the transport, repeats included.',
});
const settled = new Counter({
  name: 'openrun_relay_settled_total',
  help: 'Events acknowledged and removed from the outbox.',
});
const delaySeconds = new Histogram({
  name: 'openrun_relay_delay_seconds',
  help: "Time from an event's transaction to the broker's acknowledgement.",
  buckets: [0.005, 0.01, 0.015, 0.02, 0.03, 0.04, 0.06, 0.1, 0.25, 1, 10, 60],
});

/** Moves events from the outbox to the transport: read, send, settle. No transaction is open while it sends. */
@Injectable()
export class Relay implements BeforeApplicationShutdown {
  private readonly renewal = this.routines.create('relay', 'relay lease', () => this.lanes.renew());
  private readonly pump = this.routines.create('relay', 'relay', () => this.step());
  /** Acknowledged rows that are still in the outbox. Nothing more is read until they are gone. */
  private unsettled: { ids: bigint[]; holding: Holding } | undefined;
  private rowLimit = BATCH_ROWS;
  private lastFoundAt = 0;
  private pausedUntil = 0;

  constructor(
    private readonly database: Database,
    private readonly transport: Transport,
    private readonly lanes: Lanes,
    private readonly heldKeys: HeldKeys,
    private readonly routines: Routines,
    private readonly roles: ServedRoles,
    retention: Retention,
  ) {
    retention.add({ table: 'relay_leases', where: 'expires_at < ?', keepMs: 3_600_000 });
  }

  @Interval(125)
  tick(): void {
    this.renewal.wake();
    this.wake();
  }

  @AfterCommit(EveryEvent)
  onCommit(events: ShopEvent[]): void {
    if (events.some(({ definition }) => definition.topic)) this.wake();
  }

  async beforeApplicationShutdown(): Promise<void> {
    if (!this.roles.has('relay')) return;
    await runAs('relay', () => this.lanes.leave()).catch((error: unknown) =>
      log.warn({ err: error }, 'Could not release the lanes; they pass on when the lease expires'),
    );
  }

  private wake(): void {
    if (performance.now() >= this.pausedUntil) this.pump.wake();
  }

  private async step(): Promise<boolean> {
    try {
      await this.settle();
      const holding = await this.lanes.current();
      const rows = await this.read(holding);
      if (rows.length === 0) return await this.linger();

      this.lastFoundAt = performance.now();
      this.unsettled = { ids: [], holding };
      await this.send(rows, this.unsettled);
      await this.settle();
      return true;
    } catch (error) {
      this.pausedUntil = performance.now() + RETRY_MS;
      throw error;
    }
  }

  /** Commits in other processes cannot wake this one, so just after finding events it keeps looking. */
  private async linger(): Promise<boolean> {
    if (performance.now() - this.lastFoundAt > 200) return false;
    await sleep(4);
    return true;
  }

  /** Ids commit out of order, so it reads the oldest rows that are still there and never resumes from an id. */
  private async read(holding: Holding): Promise<OutboxRow[]> {
    if (holding.length === 0) return [];
    const rows = await this.database.select(
      OutboxRow,
      `FORCE INDEX (PRIMARY)
       WHERE lane IN (?) AND (topic, event_key) NOT IN (SELECT topic, event_key FROM outbox_held_keys)
       ORDER BY id LIMIT ?`,
      [holding.map(([lane]) => lane), this.rowLimit],
    );
    let bytes = 0;
    const overflow = rows.findIndex(
      ({ data }) => (bytes += Buffer.byteLength(data) + HEADER_BYTES) > BATCH_BYTES,
    );
    // Large events make for short batches; then there is no point in reading many more than will fit.
    this.rowLimit = Math.min(BATCH_ROWS, overflow === -1 ? this.rowLimit * 2 : overflow + 1);
    return overflow === -1 ? rows : rows.slice(0, Math.max(1, overflow));
  }

  /** Resolves to false once it has held back a key. It stops there, as later rows may share that key. */
  private async send(rows: OutboxRow[], acknowledged: { ids: bigint[]; holding: Holding }): Promise<boolean> {
    try {
      sends.inc(rows.length);
      await inSpans('relay', rows, () => this.transport.send(rows.map(toMessage)));
    } catch (error) {
      if (!(error instanceof Unsendable)) throw error;
      if (rows.length === 1) {
        await this.heldKeys.hold(rows[0]!, error, acknowledged.holding);
        return false;
      }
      const half = Math.ceil(rows.length / 2);
      return (
        (await this.send(rows.slice(0, half), acknowledged)) && this.send(rows.slice(half), acknowledged)
      );
    }
    const now = Date.now();
    for (const { id, time } of rows) {
      acknowledged.ids.push(BigInt(id));
      delaySeconds.observe((now - time.getTime()) / 1000);
    }
    return true;
  }

  private async settle(): Promise<void> {
    if (!this.unsettled?.ids.length) return;
    const { ids, holding } = this.unsettled;
    const deleted = await this.database.execute(
      `DELETE outbox FROM outbox FORCE INDEX (PRIMARY) STRAIGHT_JOIN relay_lanes ON relay_lanes.lane = outbox.lane
       WHERE outbox.id IN (?) AND (relay_lanes.lane, relay_lanes.epoch) IN (?)`,
      [ids, holding],
    );
    this.unsettled = undefined;
    settled.inc(deleted);
    if (deleted < ids.length) {
      log.warn({ refused: ids.length - deleted }, 'Another relay has taken over lanes of this one');
      this.lanes.forget();
    }
  }
}
