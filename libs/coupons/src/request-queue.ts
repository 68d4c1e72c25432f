import { newId, type Outcome } from '@openrun/database';
import { notFound, Problem } from '@openrun/http';
import type { Traced } from '@openrun/telemetry';
import { campaignStatus, type Campaign } from './campaign.entity.js';
import type { CouponRequest } from './coupon-request.entity.js';
import type { RequestView } from './coupons.schemas.js';
import { toRequestView } from './coupons.views.js';

export interface AskForCoupon extends Traced {
  campaignId: string;
  customerId: string;
}

/** The campaigns that a group of commands names, and the requests that its customers have made in them. */
export class RequestQueue {
  readonly added: CouponRequest[] = [];
  private readonly requests: Map<string, CouponRequest>;

  constructor(
    private readonly campaigns: Map<string, Campaign>,
    earlier: CouponRequest[],
    private readonly now: Date,
  ) {
    this.requests = new Map(earlier.map((request) => [keyOf(request), request]));
  }

  /** The customer's earlier request, or a refusal. Undefined for a newcomer who may join. */
  answer(command: AskForCoupon): Outcome<RequestView> | undefined {
    const campaign = this.campaigns.get(command.campaignId);
    if (!campaign) return notFound('coupon campaign');
    const earlier = this.requests.get(keyOf(command));
    return earlier ? toRequestView(earlier, campaign) : refusalOf(campaign, this.now);
  }

  /** Gives a newcomer the campaign's next ticket. */
  join(command: AskForCoupon): Outcome<RequestView> {
    const answer = this.answer(command);
    if (answer) return answer;

    const { campaignId, customerId } = command;
    const campaign = this.campaigns.get(campaignId)!;
    campaign.accepted += 1;
    const request = { id: newId(), campaignId, customerId, ticket: campaign.accepted, createdAt: this.now };
    this.requests.set(keyOf(request), request);
    this.added.push(request);
    return toRequestView(request, campaign);
  }
}

/** Only asked of campaigns that exist, whose ids are all one length. */
function keyOf({ campaignId, customerId }: AskForCoupon): string {
  return campaignId + customerId;
}

function refusalOf(campaign: Campaign, now: Date): Problem | undefined {
  const status = campaignStatus(campaign, now);
  if (status === 'open') return undefined;
  if (status === 'sold_out')
    return new Problem(409, 'sold_out', "All of this campaign's coupons have been issued.");
  if (status === 'closed')
    return new Problem(409, 'campaign_closed', 'This campaign takes no more requests.');
  const opensAt = campaign.opensAt!.toISOString();
  return new Problem(409, 'campaign_not_open', `This campaign opens at ${opensAt}. Ask again then.`, {
    opensAt,
  });
}
