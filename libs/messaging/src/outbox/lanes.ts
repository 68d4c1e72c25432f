import { Injectable } from '@nestjs/common';
import { Database, databaseTime, newId, Transactions } from '@openrun/database';
import { MessagingSettings } from '../messaging.settings.js';
import { Lane, type RelayLease } from './outbox.entities.js';

/** The lanes that a relay holds, each with the epoch at which it took it. */
export type Holding = [lane: number, epoch: number][];

const OWNER_IS_GONE = 'NOT EXISTS (SELECT 1 FROM relay_leases WHERE id = owner AND expires_at > NOW(3))';

/** This relay's share of the outbox. The live relays, in id order, are dealt the lanes in turn. */
@Injectable()
export class Lanes {
  private readonly id = newId();
  private renewedAt = Number.NEGATIVE_INFINITY;
  private holding: Holding = [];
  /** Set when what it holds is not what it should hold. */
  private share: number[] | undefined;

  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
    private readonly settings: MessagingSettings,
  ) {}

  /** Renews the lease if a fifth of it has passed, and looks at who else is alive. */
  async renew(): Promise<void> {
    const { RELAY_LEASE_MS } = this.settings;
    if (performance.now() - this.renewedAt < RELAY_LEASE_MS / 5) return;
    // The rest of the lease is the time that the others need to notice.
    const expiresAt = databaseTime(RELAY_LEASE_MS / 2);
    // In one trip, since these are a good part of what an idle server does.
    const [, relays, lanes] = (await this.database.query(
      `INSERT INTO relay_leases (id, expires_at) VALUES (?, ?) ON DUPLICATE KEY UPDATE expires_at = VALUES(expires_at);
       SELECT id FROM relay_leases WHERE expires_at > NOW(3) ORDER BY id;
       SELECT lane, owner, epoch FROM relay_lanes ORDER BY lane`,
      [this.id, expiresAt],
    )) as [unknown, Pick<RelayLease, 'id'>[], Lane[]];
    this.renewedAt = performance.now();

    const rank = relays.findIndex(({ id }) => id === this.id);
    const share = lanes.filter(({ lane }) => lane % relays.length === rank);
    const held = lanes.filter(({ owner }) => owner === this.id).map(({ lane, epoch }) => [lane, epoch]);
    const settled =
      String(held) === String(this.holding) &&
      String(held) === String(share.map(({ lane, epoch }) => [lane, epoch]));
    this.share = settled ? undefined : share.map(({ lane }) => lane);
  }

  /** Whether `current` is about to take or give up lanes. */
  get changing(): boolean {
    return this.share !== undefined;
  }

  /** Call between batches: a lane changes hands only while none of its rows are on their way. */
  async current(): Promise<Holding> {
    const { share } = this;
    if (share) {
      this.share = undefined;
      this.holding = await this.rebalance(share);
    }
    return this.holding;
  }

  /** After a fenced write. The next renewal finds out what is still held. */
  forget(): void {
    this.holding = [];
    this.renewedAt = Number.NEGATIVE_INFINITY;
  }

  async leave(): Promise<void> {
    await this.database.execute('DELETE FROM relay_leases WHERE id = ?', [this.id]);
    await this.rebalance([]);
  }

  private rebalance(share: number[]): Promise<Holding> {
    return this.transactions.run(async (tx) => {
      const open = await tx.select(
        Lane,
        `WHERE owner = ? OR ${OWNER_IS_GONE} ORDER BY lane FOR UPDATE SKIP LOCKED`,
        [this.id],
      );
      const moved = open
        .filter(({ lane, owner }) => share.includes(lane) !== (owner === this.id))
        .map(({ lane, owner, epoch }) => ({
          lane,
          owner: owner === this.id ? null : this.id,
          epoch: epoch + 1,
        }));
      await tx.upsert(Lane, moved, ['owner', 'epoch']);

      const held = await tx.select(Lane, 'WHERE owner = ? ORDER BY lane', [this.id]);
      return held.map(({ lane, epoch }) => [lane, epoch]);
    });
  }
}
