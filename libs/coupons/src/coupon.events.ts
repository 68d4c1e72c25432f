import { defineEvent } from '@openrun/database';
import { id, time } from '@openrun/http';
import { z } from 'zod';

export const CouponsRequested = defineEvent({
  type: 'coupon.requested',
  description:
    'Requests are waiting in a campaign. One event stands for all that were accepted in one transaction.',
  topic: 'coupons',
  schema: z.object({
    campaignId: id,
    accepted: z.int().describe('How many requests the campaign had accepted by then, in all.'),
  }),
  key: ({ campaignId }) => campaignId,
});

export const CouponIssued = defineEvent({
  type: 'coupon.issued',
  description: "A customer's request won a coupon.",
  topic: 'coupons',
  schema: z.object({
    couponId: id,
    campaignId: id,
    campaignName: z.string(),
    customerId: z.string(),
    expiresAt: time.nullable(),
  }),
  key: ({ couponId }) => couponId,
});
