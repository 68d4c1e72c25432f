import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('sandbox_charges')
export class SandboxCharge {
  /** The payment key. */
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') orderId!: string;
  /** 0 for a key that was made void before anything was charged. */
  @Column('bigint') amount!: number;
  @Column('bigint') refunded!: number;
}

@Entity('sandbox_refunds')
export class SandboxRefund {
  /** The idempotency key. */
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') chargeId!: string;
  @Column('bigint') amount!: number;
}
