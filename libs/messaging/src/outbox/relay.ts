import { Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import {
  AfterCommit,
  Breather,
  Database,
  EveryEvent,
  Retention,
  Routines,
  runAs,
  ServedRoles,
  type ShopEvent,
} from '@openrun/database';
import { inSpans, log } from '@openrun/telemetry';
import { LRUCache } from 'lru-cache';
import { Counter, Histogram } from 'prom-client';
import { toMessage, type SealedEvent } from '../cloud-events.js';
import { Quiet } from '../quiet.js';
import { Transport, Unsendable } from '../transport.js';
import { HeldKeys } from './held-keys.js';
import { Lanes, type Holding } from './lanes.js';
import { OutboxRow } from './outbox.entities.js';
import { unpack } from './packing.js';
import { Settlement, type Batch } from './settlement.js';

const BATCH_ROWS = { least: 64, most: 1000 };
/** Under the 1 MB that a broker takes for one partition by default. */
const BATCH_BYTES = 900_000;
/** What the headers' names add to an event as it is stored. */
const HEADER_BYTES = 80;
const RETRY_MS = 500;
const BUSY_ROUND_MS = 10;
/** Commits in other processes cannot wake this one, so for a while after finding one it looks often. */
const LINGER = { forMs: 200, everyMs: 10 };

const sends = new Counter({
  name: 'openrun_relay_sends_total',
  help: 'Events handed to the transport, repeats included.',
});
const delaySeconds = new Histogram({
  name: 'openrun_relay_delay_seconds',
  help: "Time to the broker's acknowledgement from an event's commit or, if another process wrote it, its own time.",
  buckets: [0.005, 0.01, 0.015, 0.02, 0.03, 0.04, 0.06, 0.1, 0.25, 1, 10, 60],
});

/** Moves events from the outbox to the transport: read, send, settle. No transaction is open while it sends. */
@Injectable()
export class Relay implements BeforeApplicationShutdown {
  private readonly renewal = this.routines.create('relay', 'relay lease', () => this.lanes.renew());
  private readonly pump = this.routines.create('relay', 'relay', () => this.step());
  private rowLimit = BATCH_ROWS.least;
  /** By event id, for this process's own commits. */
  private readonly committedAt = new LRUCache<string, number>({ max: 5000 });
  private readonly quiet = new Quiet(5);
  private nextLook: NodeJS.Timeout | undefined;
  private foreignCommitAt = Number.NEGATIVE_INFINITY;
  private pausedUntil = 0;

  constructor(
    private readonly database: Database,
    private readonly transport: Transport,
    private readonly lanes: Lanes,
    private readonly heldKeys: HeldKeys,
    private readonly settlement: Settlement,
    private readonly routines: Routines,
    private readonly roles: ServedRoles,
    retention: Retention,
  ) {
    retention.add({ table: 'relay_leases', where: 'expires_at < ?', keepMs: 3_600_000 });
  }

  @Interval(200)
  tick(): void {
    this.renewal.wake();
    if (this.quiet.isTimeToLook() || this.lanes.changing) this.wake();
  }

  @AfterCommit(EveryEvent)
  onCommit(events: ShopEvent[]): void {
    const relayed = events.filter(({ definition }) => definition.topic);
    if (relayed.length === 0 || !this.roles.has('relay')) return;
    const now = Date.now();
    for (const { id } of relayed) this.committedAt.set(id, now);
    this.wake();
  }

  async beforeApplicationShutdown(): Promise<void> {
    if (!this.roles.has('relay')) return;
    await runAs('relay', () => this.leave()).catch((error: unknown) =>
      log.warn(
        { err: error },
        'Could not leave cleanly; the lanes pass on, and some events may be sent again',
      ),
    );
  }

  /** A settling that has just failed is not worth a second wait. */
  private async leave(): Promise<void> {
    try {
      if (!this.settlement.urgent) await this.settlement.settle();
    } finally {
      await this.lanes.leave();
    }
  }

  private wake(): void {
    if (performance.now() >= this.pausedUntil) this.pump.wake();
  }

  /** Earlier batches are settled while the next is read and sent. */
  private async step(): Promise<boolean> {
    try {
      const { settlement, lanes } = this;
      if (settlement.urgent || lanes.changing) await settlement.settle();
      const holding = await lanes.current();
      const both = [
        this.forward(holding),
        settlement.dueInMs === 0 ? settlement.settle() : Promise.resolve(),
      ] as const;
      await Promise.allSettled(both);
      return (await Promise.all(both))[0];
    } catch (error) {
      this.pausedUntil = performance.now() + RETRY_MS;
      throw error;
    }
  }

  /** Resolves to whether more is waiting. */
  private async forward(holding: Holding): Promise<boolean> {
    const breather = new Breather(BUSY_ROUND_MS);
    const { rows, full } = await this.read(holding);
    if (rows.length > 0) {
      this.quiet.found();
      const batch: Batch = {
        holding,
        rows: new Map(rows.map((row) => [row, unpack(row)])),
        heldBack: new Set(),
      };
      await this.send([...batch.rows.values()].flat(), batch);
      this.settlement.add(batch);
      if (full) return true;
      await breather.take();
    }
    this.planNextLook();
    return false;
  }

  private planNextLook(): void {
    clearTimeout(this.nextLook);
    const lingering = performance.now() - this.foreignCommitAt < LINGER.forMs;
    const delayMs = lingering ? LINGER.everyMs : this.settlement.dueInMs;
    if (delayMs < Infinity) this.nextLook = setTimeout(() => this.wake(), delayMs);
  }

  /** Ids commit out of order, so it reads the oldest rows that are still there and never resumes from an id. */
  private async read(holding: Holding): Promise<{ rows: OutboxRow[]; full: boolean }> {
    if (holding.length === 0) return { rows: [], full: false };
    const sent = this.settlement.rowIds;
    await this.heldKeys.refresh(holding);
    const rows = await this.database.select(
      OutboxRow,
      'FORCE INDEX (PRIMARY) WHERE lane IN (?) AND id NOT IN (?) AND NOT held_under <=> ? ORDER BY id LIMIT ?',
      [holding.map(([lane]) => lane), [0, ...sent], this.heldKeys.digest, this.rowLimit],
    );
    let bytes = 0;
    const overflow = rows.findIndex(
      ({ events, eventCount }) =>
        (bytes += Buffer.byteLength(events) + eventCount * HEADER_BYTES) > BATCH_BYTES,
    );
    const full = overflow !== -1 || rows.length === this.rowLimit;
    // Rows differ a thousandfold in size, so the limit follows the number that has just filled a batch.
    const { least, most } = BATCH_ROWS;
    this.rowLimit = overflow === -1 ? Math.min(most, Math.max(least, rows.length * 2)) : overflow + 1;
    return { rows: overflow === -1 ? rows : rows.slice(0, Math.max(1, overflow)), full };
  }

  /** What the broker refuses is halved until one event is left, whose key is then held. */
  private async send(candidates: SealedEvent[], batch: Batch): Promise<void> {
    for (const event of candidates) if (this.heldKeys.blocks(event)) batch.heldBack.add(event);
    const events = candidates.filter((event) => !batch.heldBack.has(event));
    if (events.length === 0) return;
    try {
      sends.inc(events.length);
      await inSpans('relay', events, () => this.transport.send(events.map(toMessage)));
    } catch (error) {
      if (!(error instanceof Unsendable)) throw error;
      if (events.length === 1) {
        const [row] = [...batch.rows].find(([, its]) => its.includes(events[0]!))!;
        await this.heldKeys.hold(events[0]!, row, error, batch.holding);
      }
      const half = Math.floor(events.length / 2);
      await this.send(events.slice(0, half), batch);
      return this.send(events.slice(half), batch);
    }
    const now = Date.now();
    for (const { id, time } of events) {
      delaySeconds.observe((now - (this.committedAt.peek(id) ?? time)) / 1000);
      if (!this.committedAt.delete(id)) this.foreignCommitAt = performance.now();
    }
  }
}
