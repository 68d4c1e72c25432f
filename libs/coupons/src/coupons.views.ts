import { campaignStatus, issuedBy, type Campaign } from './campaign.entity.js';
import type { CouponRequest } from './coupon-request.entity.js';
import { couponStatus, type Coupon } from './coupon.entity.js';
import type { CampaignView, CouponView, PublicCampaignView, RequestView } from './coupons.schemas.js';

export function toPublicCampaignView(campaign: Campaign): PublicCampaignView {
  const { id, name, quantity, discount, minSubtotal } = campaign;
  return {
    id,
    name,
    status: campaignStatus(campaign, new Date()),
    quantity,
    remaining: quantity - issuedBy(campaign),
    discount,
    minSubtotal,
    opensAt: campaign.opensAt?.toISOString() ?? null,
    closesAt: campaign.closesAt?.toISOString() ?? null,
    expiresAt: campaign.expiresAt?.toISOString() ?? null,
  };
}

export function toCampaignView(campaign: Campaign, used = 0): CampaignView {
  return {
    ...toPublicCampaignView(campaign),
    issued: issuedBy(campaign),
    used,
    requests: campaign.accepted,
    waiting: campaign.accepted - campaign.decided,
    closedAt: campaign.closedAt?.toISOString() ?? null,
    createdAt: campaign.createdAt.toISOString(),
  };
}

export function toRequestView(request: CouponRequest, { decided, quantity }: Campaign): RequestView {
  const { id, campaignId, ticket } = request;
  const createdAt = request.createdAt.toISOString();
  if (ticket > decided) return { id, campaignId, status: 'pending', position: ticket - decided, createdAt };
  if (ticket > quantity) return { id, campaignId, status: 'sold_out', createdAt };
  return { id, campaignId, status: 'issued', couponId: id, createdAt };
}

export function toCouponView(coupon: Coupon, campaign: Campaign): CouponView {
  const { id, campaignId, discount, minSubtotal, orderId } = coupon;
  return {
    id,
    campaignId,
    campaignName: campaign.name,
    status: couponStatus(coupon, new Date()),
    discount,
    minSubtotal,
    expiresAt: coupon.expiresAt?.toISOString() ?? null,
    orderId,
    issuedAt: coupon.issuedAt.toISOString(),
  };
}
