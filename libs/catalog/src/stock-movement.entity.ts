import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

export const MOVEMENT_KINDS = [
  'initial',
  'adjustment',
  'import',
  'order',
  'cancel',
  'expiry',
  'return',
  'exchange',
] as const;

export interface MovementCause {
  kind: (typeof MOVEMENT_KINDS)[number];
  /** The order or claim behind it, or the staff member who made it. */
  reference: string;
  note?: string;
}

/** One line of the stock ledger. A product's stock is always the sum of its lines. */
@Entity('stock_movements')
export class StockMovement {
  /** A string once past 2^53. */
  @PrimaryGeneratedColumn({ type: 'bigint' }) id!: number | string;
  @Column('varchar') productId!: string;
  @Column('bigint') delta!: number;
  @Column('varchar') kind!: MovementCause['kind'];
  @Column('varchar') reference!: string;
  @Column('varchar', { nullable: true }) note!: string | null;
  @Column('datetime') createdAt!: Date;
}
