import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Discount } from './discount.js';

/** A coupon carries a copy of its campaign's terms, so that an order never needs the campaign's row. */
@Entity('coupons')
export class Coupon {
  /** The id of the request that won it, so a request cannot win twice. */
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') campaignId!: string;
  @Column('varchar') customerId!: string;
  @Column('simple-json') discount!: Discount;
  @Column('bigint') minSubtotal!: number;
  @Column('datetime') expiresAt!: Date | null;
  @Column('varchar') orderId!: string | null;
  @Column('datetime') issuedAt!: Date;
}

export const COUPON_STATUSES = ['available', 'used', 'expired'] as const;

export type CouponStatus = (typeof COUPON_STATUSES)[number];

export function couponStatus({ orderId, expiresAt }: Coupon, now: Date): CouponStatus {
  if (orderId !== null) return 'used';
  return expiresAt && now >= expiresAt ? 'expired' : 'available';
}
