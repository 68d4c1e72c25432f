import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Figures } from './figures.js';

abstract class Counters implements Figures {
  @Column('bigint') views!: number;
  @Column('bigint') likes!: number;
  @Column('bigint') ordersPlaced!: number;
  @Column('bigint') ordersPaid!: number;
  @Column('bigint') unitsOrdered!: number;
  @Column('bigint') unitsPaid!: number;
  @Column('bigint') unitsCancelled!: number;
  @Column('bigint') unitsReturned!: number;
  @Column('bigint') revenue!: number;
}

@Entity('product_totals')
export class ProductTotal extends Counters {
  @PrimaryColumn('varchar') productId!: string;
}
