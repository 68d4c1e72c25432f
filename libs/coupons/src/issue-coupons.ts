import { Controller } from '@nestjs/common';
import type { EventOf, Transaction } from '@openrun/database';
import { Consumes } from '@openrun/messaging';
import type { Campaign } from './campaign.entity.js';
import type { CouponRequest } from './coupon-request.entity.js';
import { Coupon } from './coupon.entity.js';
import { CouponIssued, CouponsRequested } from './coupon.events.js';
import { readCampaigns, readNextWinners } from './coupons.store.js';

/** Bounds the size of a transaction. Losers cost nothing, and are not counted. */
const WINNERS_PER_TRANSACTION = 1000;

@Controller()
export class IssueCoupons {
  /** An event only says where to look. Tickets say who wins, so a late, parked or repeated one changes nothing. */
  @Consumes('coupons', [CouponsRequested])
  async decideAll(tx: Transaction, events: EventOf<typeof CouponsRequested>[]): Promise<void> {
    const causes = new Map(events.map((event) => [event.data.campaignId, event]));
    // Not locked, so that requests go on meanwhile. A coupon has its request's id, so of two who race one reruns.
    const campaigns = await readCampaigns(tx, [...causes.keys()]);
    const waiting = [...campaigns.values()].filter(hasWaiting);
    const winners = await readNextWinners(tx, waiting, WINNERS_PER_TRANSACTION);

    const coupons = winners.map((winner) => issue(campaigns.get(winner.campaignId)!, winner));
    await tx.insert(Coupon, coupons);
    for (const campaign of waiting) {
      if (campaign.decided >= campaign.quantity)
        campaign.decided = Math.max(campaign.decided, campaign.accepted);
      await tx.post('UPDATE coupon_campaigns SET decided = GREATEST(decided, ?) WHERE id = ?', [
        campaign.decided,
        campaign.id,
      ]);
    }

    if (winners.length === WINNERS_PER_TRANSACTION) {
      for (const { id, accepted } of waiting.filter(hasWaiting))
        tx.publish(CouponsRequested, { campaignId: id, accepted }, causes.get(id));
    }
    for (const { id: couponId, campaignId, customerId, expiresAt } of coupons) {
      const campaignName = campaigns.get(campaignId)!.name;
      tx.publish(
        CouponIssued,
        { couponId, campaignId, campaignName, customerId, expiresAt: expiresAt?.toISOString() ?? null },
        causes.get(campaignId),
      );
    }
  }
}

function hasWaiting({ accepted, decided }: Campaign): boolean {
  return decided < accepted;
}

/** Moves the campaign's queue up to the winner. */
function issue(campaign: Campaign, { id, campaignId, customerId, ticket }: CouponRequest): Coupon {
  campaign.decided = ticket;
  const { discount, minSubtotal, expiresAt } = campaign;
  return {
    id,
    campaignId,
    customerId,
    discount,
    minSubtotal,
    expiresAt,
    orderId: null,
    issuedAt: new Date(),
  };
}
