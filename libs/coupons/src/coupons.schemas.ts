import { id, money, text, time, timeInput } from '@openrun/http';
import { z } from 'zod';
import { CAMPAIGN_STATUSES } from './campaign.entity.js';
import { COUPON_STATUSES } from './coupon.entity.js';
import { discountSchema } from './discount.js';

const optionalTime = timeInput.nullable().default(null);

export const newCampaignSchema = z
  .strictObject({
    name: text(200),
    quantity: z.int().min(1).max(100_000_000),
    discount: discountSchema,
    minSubtotal: money.default(0),
    opensAt: optionalTime.describe('The first instant at which requests are accepted. At once, if left out.'),
    closesAt: optionalTime.describe('The first instant at which requests are refused.'),
    expiresAt: optionalTime.describe('The first instant at which the coupons are refused, and requests too.'),
  })
  .superRefine((campaign, context) => {
    for (const field of ['closesAt', 'expiresAt'] as const) {
      const end = campaign[field];
      if (campaign.opensAt && end && end <= campaign.opensAt)
        context.addIssue({ code: 'custom', path: [field], message: 'must be after opensAt' });
    }
  });

export const publicCampaignSchema = z.object({
  id,
  name: z.string(),
  status: z.enum(CAMPAIGN_STATUSES),
  quantity: z.int(),
  remaining: z.int().describe('Not issued yet. Requests that are waiting come first.'),
  discount: discountSchema,
  minSubtotal: money,
  opensAt: time.nullable(),
  closesAt: time.nullable(),
  expiresAt: time.nullable(),
});

export const campaignSchema = publicCampaignSchema.extend({
  issued: z.int(),
  used: z.int().describe('Coupons in an order that is neither cancelled nor expired.'),
  requests: z.int().describe('Accepted so far, one for each customer.'),
  waiting: z.int().describe('Accepted, and not decided yet.'),
  closedAt: time.nullable().describe('When staff closed it.'),
  createdAt: time,
});

export const requestSchema = z.object({
  id,
  campaignId: id,
  status: z.enum(['pending', 'issued', 'sold_out']),
  position: z.int().optional().describe('While pending: the place in the queue, where 1 is next.'),
  couponId: id.optional().describe('Once issued.'),
  createdAt: time,
});

export const couponSchema = z.object({
  id,
  campaignId: id,
  campaignName: z.string(),
  status: z.enum(COUPON_STATUSES),
  discount: discountSchema,
  minSubtotal: money,
  expiresAt: time.nullable(),
  orderId: id.nullable().describe('The order that uses it.'),
  issuedAt: time,
});

export type NewCampaign = z.output<typeof newCampaignSchema>;
export type PublicCampaignView = z.output<typeof publicCampaignSchema>;
export type CampaignView = z.output<typeof campaignSchema>;
export type RequestView = z.output<typeof requestSchema>;
export type CouponView = z.output<typeof couponSchema>;
