import { Column, Entity, PrimaryColumn } from 'typeorm';

export const GATEWAY_NAMES = ['toss', 'stripe', 'sandbox'] as const;
export const PAYMENT_STATUSES = ['unknown', 'approved', 'declined'] as const;

/** `mismatch`: the key is for another order, amount or currency. `incomplete`: the buyer may yet authorise it. */
export const DECLINES = ['refused', 'mismatch', 'incomplete'] as const;

export type GatewayName = (typeof GATEWAY_NAMES)[number];
export type Decline = (typeof DECLINES)[number];

/** An attempt to pay an order with one key. It is written before the gateway is called, under the order's lock. */
@Entity('payments')
export class Payment {
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') orderId!: string;
  @Column('varchar') gateway!: GatewayName;
  /** Unique only within an order. The gateway says whose a key is, so sending one first reserves nothing. */
  @Column('varchar') paymentKey!: string;
  @Column('bigint') amount!: number;
  @Column('varchar') currency!: string;
  @Column('varchar') status!: (typeof PAYMENT_STATUSES)[number];
  @Column('varchar', { nullable: true }) decline!: Decline | null;
  /** The gateway's own code for a decline. */
  @Column('varchar', { nullable: true }) gatewayCode!: string | null;
  /** Rises when an incomplete attempt is taken up again, and so fences a late decline of the earlier round. */
  @Column('int') round!: number;
  /** While no job follows an unknown attempt, when one should begin to. */
  @Column('datetime', { nullable: true }) overdueAt!: Date | null;
  @Column('datetime') startedAt!: Date;
}
