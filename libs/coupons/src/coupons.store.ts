import { groupBy, type Sql } from '@openrun/database';
import { Campaign } from './campaign.entity.js';
import { CouponRequest } from './coupon-request.entity.js';
import type { AskForCoupon } from './request-queue.js';

export async function readCampaigns(sql: Sql, ids: string[]): Promise<Map<string, Campaign>> {
  const campaigns = await sql.find(Campaign, ids);
  return new Map(campaigns.map((campaign) => [campaign.id, campaign]));
}

/** The requests that these customers have already made in these campaigns. */
export function readEarlierRequests(sql: Sql, commands: AskForCoupon[]): Promise<CouponRequest[]> {
  const byCampaign = [...groupBy(commands, ({ campaignId }) => campaignId)];
  const ranges = byCampaign.map(() => '(campaign_id = ? AND customer_id IN (?))').join(' OR ');
  return sql.select(
    CouponRequest,
    `FORCE INDEX (one_per_customer) WHERE ${ranges}`,
    byCampaign.flatMap(([campaignId, group]) => [campaignId, group.map(({ customerId }) => customerId)]),
  );
}

/** The undecided requests whose tickets win, at most `limit` of them, and each campaign's from the front. */
export async function readNextWinners(
  sql: Sql,
  campaigns: Campaign[],
  limit: number,
): Promise<CouponRequest[]> {
  if (campaigns.length === 0) return [];
  const ranges = campaigns.map(() => '(campaign_id = ? AND ticket > ? AND ticket <= ?)').join(' OR ');
  return sql.select(
    CouponRequest,
    `FORCE INDEX (in_order) WHERE ${ranges} ORDER BY campaign_id, ticket LIMIT ?`,
    [...campaigns.flatMap(({ id, decided, quantity }) => [id, decided, quantity]), limit],
  );
}
