import { Column, Entity, PrimaryColumn } from 'typeorm';

/** Written once and never updated: its answer follows from its ticket and its campaign's `decided`. */
@Entity('coupon_requests')
export class CouponRequest {
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') campaignId!: string;
  @Column('varchar') customerId!: string;
  /** 1, 2, 3… within the campaign, taken under the campaign's row lock. This is the order of acceptance. */
  @Column('bigint') ticket!: number;
  @Column('datetime') createdAt!: Date;
}
