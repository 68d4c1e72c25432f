import { Column, Entity, PrimaryColumn } from 'typeorm';

export const REFUND_STATUSES = ['pending', 'succeeded', 'failed'] as const;

@Entity('refunds')
export class Refund {
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') paymentId!: string;
  @Column('varchar') orderId!: string;
  @Column('varchar') customerId!: string;
  @Column('bigint') amount!: number;
  @Column('varchar') status!: (typeof REFUND_STATUSES)[number];
  /** How often the gateway has said for certain that it did not refund. */
  @Column('int') refusals!: number;
  @Column('datetime', { nullable: true }) refusedAt!: Date | null;
  /** The gateway's code for the latest refusal. */
  @Column('varchar', { nullable: true }) gatewayCode!: string | null;
  /** The one job that may send it. */
  @Column('varchar') jobId!: string;
  @Column('datetime') createdAt!: Date;
}

/** Gateways replay a refusal for as long as they keep its key, so a refusal, and nothing else, changes the key. */
export function idempotencyKeyOf({ id, refusals }: Refund): string {
  return refusals === 0 ? id : `${id}-${refusals}`;
}
