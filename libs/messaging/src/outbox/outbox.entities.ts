import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { SealedEvent } from '../cloud-events.js';

/** Part of the stored format: changing it would put a key's waiting events in two lanes. */
export const LANE_COUNT = 16;

/** An event that is committed and not yet acknowledged by the broker. */
@Entity('outbox')
export class OutboxRow implements SealedEvent {
  /** A string once past 2^53. */
  @PrimaryGeneratedColumn({ type: 'bigint' }) id!: number | string;
  @Column('int') lane!: number;
  @Column('varchar') eventId!: string;
  @Column('varchar') type!: string;
  @Column('varchar') topic!: string;
  @Column('varchar') eventKey!: string;
  @Column('datetime') time!: Date;
  @Column('varchar', { nullable: true }) traceparent!: string | null;
  @Column('mediumtext') data!: string;
}

/** A key whose oldest event the broker refuses. Its later events wait behind that one. */
@Entity('outbox_held_keys')
export class HeldKey {
  @PrimaryColumn('varchar') topic!: string;
  @PrimaryColumn('varchar') eventKey!: string;
  @Column('bigint') outboxId!: number | string;
}

/** A relay's sign of life. Its lanes are its own until this expires. */
@Entity('relay_leases')
export class RelayLease {
  @PrimaryColumn('varchar') id!: string;
  @Column('datetime') expiresAt!: Date;
}

@Entity('relay_lanes')
export class Lane {
  @PrimaryColumn('int') lane!: number;
  @Column('varchar', { nullable: true }) owner!: string | null;
  /** Rises with each change of owner, and so fences the writes of the last one. */
  @Column('int') epoch!: number;
}
