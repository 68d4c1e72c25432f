import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Discount } from './discount.js';

/** Its quantity and terms never change, so a request's ticket alone settles whether it wins. */
@Entity('coupon_campaigns')
export class Campaign {
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') name!: string;
  @Column('int') quantity!: number;
  @Column('simple-json') discount!: Discount;
  @Column('bigint') minSubtotal!: number;
  @Column('datetime') opensAt!: Date | null;
  @Column('datetime') closesAt!: Date | null;
  @Column('datetime') expiresAt!: Date | null;
  /** When staff closed it. */
  @Column('datetime') closedAt!: Date | null;
  /** The last ticket handed out. */
  @Column('bigint') accepted!: number;
  /** Every ticket up to this one has its answer. */
  @Column('bigint') decided!: number;
  @Column('datetime') createdAt!: Date;
}

export const CAMPAIGN_STATUSES = ['scheduled', 'open', 'sold_out', 'closed'] as const;

export type CampaignStatus = (typeof CAMPAIGN_STATUSES)[number];

export function issuedBy({ decided, quantity }: Campaign): number {
  return Math.min(decided, quantity);
}

export function campaignStatus(campaign: Campaign, now: Date): CampaignStatus {
  const { quantity, opensAt, closesAt, expiresAt, closedAt } = campaign;
  if (issuedBy(campaign) === quantity) return 'sold_out';
  if (closedAt || (closesAt && now >= closesAt) || (expiresAt && now >= expiresAt)) return 'closed';
  return opensAt && now < opensAt ? 'scheduled' : 'open';
}
