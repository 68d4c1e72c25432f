import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';

/** Part of the stored format: changing it would put a key's waiting events in two lanes. */
export const LANE_COUNT = 16;

/** Events of one transaction and one lane that the broker has not yet acknowledged. */
@Entity('outbox')
export class OutboxRow {
  /** A string once past 2^53. */
  @PrimaryGeneratedColumn({ type: 'bigint' }) id!: number | string;
  @Column('int') lane!: number;
  /** That of the first event. */
  @Column('datetime') time!: Date;
  @Column('int') eventCount!: number;
  /** A JSON array of sealed events, in the order in which they were published. */
  @Column('mediumtext') events!: string;
  /** Set when all its events wait behind held keys: the `HeldKeys.digest` under which that is so. */
  @Column('varchar', { nullable: true }) heldUnder!: string | null;
}

/** A key whose oldest event the broker refuses. Its later events wait behind that one. */
@Entity('outbox_held_keys')
export class HeldKey {
  @PrimaryColumn('varchar') topic!: string;
  @PrimaryColumn('varchar') eventKey!: string;
  @Column('varchar') eventId!: string;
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
