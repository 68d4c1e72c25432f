import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Interval } from './calendar.js';
import type { Figures } from './figures.js';

/** The subject of the shop's own figures. It sorts after every product id, so its busy rows are locked last. */
export const SHOP = 'shop';

abstract class Counters implements Figures {
  @Column('bigint') views!: number;
  @Column('bigint') likes!: number;
  @Column('bigint') ordersPlaced!: number;
  @Column('bigint') ordersPaid!: number;
  @Column('bigint') linesOrdered!: number;
  @Column('bigint') linesPaid!: number;
  @Column('bigint') unitsOrdered!: number;
  @Column('bigint') unitsPaid!: number;
  @Column('bigint') unitsCancelled!: number;
  @Column('bigint') unitsReturned!: number;
  @Column('bigint') revenue!: number;
}

/** What happened to a subject in one minute, and is not in its buckets yet. Every read adds these in. */
@Entity('stats_tallies')
export class Tally extends Counters {
  /** A product's id, or `SHOP`. */
  @PrimaryColumn('varchar') subject!: string;
  @PrimaryColumn('datetime') start!: Date;
}

@Entity('stats_buckets')
export class Bucket extends Counters {
  @PrimaryColumn('varchar') grain!: Interval;
  @PrimaryColumn('datetime') start!: Date;
  @PrimaryColumn('varchar') subject!: string;
}

/** Lifetime figures. Each has an index, named after its column, so that a ranking reads only its leaders. */
@Entity('stats_totals')
export class Total extends Counters {
  @PrimaryColumn('varchar') subject!: string;
}
