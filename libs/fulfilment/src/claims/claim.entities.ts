import type { Address } from '@openrun/orders';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { ClaimStatus, ClaimType } from './claim-status.js';

/** What the customer asked for. */
export interface Pickup {
  address: Address | null;
  preferredDate: string | null;
}

/** What staff arranged. */
export interface Booking {
  carrier: string;
  trackingNumber: string | null;
  date: string | null;
}

/** A return or an exchange. Its order's lock guards it. */
@Entity('claims')
export class Claim {
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') orderId!: string;
  @Column('varchar') customerId!: string;
  @Column('varchar') type!: ClaimType;
  @Column('varchar') status!: ClaimStatus;
  /** Null once the customer is erased. */
  @Column('varchar', { nullable: true }) reason!: string | null;
  @Column('varchar', { nullable: true }) rejectionReason!: string | null;
  @Column('simple-json', { nullable: true }) pickup!: Pickup | null;
  @Column('simple-json', { nullable: true }) booking!: Booking | null;
  /** Null until the goods arrive. */
  @Column('boolean', { nullable: true }) restocked!: boolean | null;
  @Column('bigint') refundAmount!: number;
  @Column('datetime') createdAt!: Date;
  @Column('datetime') updatedAt!: Date;
}

/** Claimed units, by the parcel that brought them: each parcel has a window of its own. */
@Entity('claim_lines')
export class ClaimLine {
  @PrimaryColumn('varchar') claimId!: string;
  @PrimaryColumn('varchar') shipmentId!: string;
  @PrimaryColumn('varchar') productId!: string;
  @Column('int') quantity!: number;
}
