import { Column, Entity, PrimaryColumn } from 'typeorm';

export const CHANNEL_NAMES = ['email', 'alimtalk'] as const;

export type ChannelName = (typeof CHANNEL_NAMES)[number];

export const DELIVERY_STATUSES = ['pending', 'retrying', 'sent', 'failed', 'skipped'] as const;

export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

export type Facts = Record<string, unknown>;

/** An entry in a customer's inbox. Every order writes two, so it keeps facts, and is put into words when read. */
@Entity('notices')
export class Notice {
  @PrimaryColumn('varchar') id!: string;
  /** Null once the customer is erased. The row stays, so that the audit still finds each order's notices. */
  @Column('varchar', { nullable: true }) customerId!: string | null;
  @Column('varchar') type!: string;
  @Column('varchar', { nullable: true }) orderId!: string | null;
  @Column('varchar', { nullable: true }) bulkId!: string | null;
  @Column('simple-json') facts!: Facts;
  @Column('datetime', { nullable: true }) readAt!: Date | null;
  @Column('datetime') createdAt!: Date;
}

/** A notice on one outside channel. The address is looked up for each attempt, and never stored. */
@Entity('notice_deliveries')
export class Delivery {
  @PrimaryColumn('varchar') noticeId!: string;
  @PrimaryColumn('varchar') channel!: ChannelName;
  @Column('varchar', { nullable: true }) bulkId!: string | null;
  @Column('varchar') status!: DeliveryStatus;
  /** The one job that may send it. A dead letter keeps that right, so that retrying it works. */
  @Column('varchar', { nullable: true }) jobId!: string | null;
  @Column('int') attempts!: number;
  @Column('int') resends!: number;
  @Column('varchar', { nullable: true }) cause!: string | null;
  @Column('varchar', { nullable: true }) providerId!: string | null;
  @Column('datetime') updatedAt!: Date;
}

export function isUnderWay({ status }: Delivery): boolean {
  return status === 'pending' || status === 'retrying';
}
