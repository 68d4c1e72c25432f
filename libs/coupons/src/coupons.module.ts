import { Module } from '@nestjs/common';
import { DatabaseModule } from '@openrun/database';
import { Campaign } from './campaign.entity.js';
import { CampaignsController } from './campaigns.controller.js';
import { Campaigns } from './campaigns.js';
import { CouponLookups } from './coupon-lookups.js';
import { CouponRequest } from './coupon-request.entity.js';
import { Coupon } from './coupon.entity.js';
import { couponInvariants } from './coupons.audit.js';
import { CouponsController } from './coupons.controller.js';
import { Coupons } from './coupons.js';
import { IssueCoupons } from './issue-coupons.js';
import { CreateCoupons1798900400000 } from './migrations/create-coupons.js';
import { RequestCoupons } from './request-coupons.js';

@Module({
  imports: [
    DatabaseModule.forFeature({
      entities: [Campaign, CouponRequest, Coupon],
      migrations: [CreateCoupons1798900400000],
      invariants: couponInvariants,
    }),
  ],
  controllers: [CampaignsController, CouponsController, IssueCoupons],
  providers: [Campaigns, CouponLookups, Coupons, RequestCoupons],
  exports: [Coupons],
})
export class CouponsModule {}
