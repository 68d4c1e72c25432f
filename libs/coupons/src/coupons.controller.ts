import { Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Caller, pageOf, pageQuery, Route, type Page, type PageQuery } from '@openrun/http';
import { CouponLookups } from './coupon-lookups.js';
import {
  couponSchema,
  publicCampaignSchema,
  requestSchema,
  type CouponView,
  type PublicCampaignView,
  type RequestView,
} from './coupons.schemas.js';
import { RequestCoupons } from './request-coupons.js';

@ApiTags('Coupons')
@Controller('v1')
export class CouponsController {
  constructor(
    private readonly requests: RequestCoupons,
    private readonly lookups: CouponLookups,
  ) {}

  @Get('coupon-campaigns/:id')
  @Route("Get a coupon campaign's terms and what is left", { returns: publicCampaignSchema, public: true })
  getCampaign(@Param('id') id: string): Promise<PublicCampaignView> {
    return this.lookups.campaign(id);
  }

  @Post('coupon-campaigns/:id/requests')
  @Route('Ask for a coupon; asking again returns the same request', {
    status: 202,
    returns: requestSchema,
    refusals: { 409: ['sold_out', 'campaign_not_open', 'campaign_closed'] },
  })
  request(@Caller() caller: Caller, @Param('id') campaignId: string): Promise<RequestView> {
    return this.requests.request({ campaignId, customerId: caller.id });
  }

  @Get('coupon-requests/:id')
  @Route("Get a coupon request's answer, or its place in the queue", { returns: requestSchema })
  getRequest(@Caller() caller: Caller, @Param('id') id: string): Promise<RequestView> {
    return this.lookups.request(id, caller.id);
  }

  @Get('me/coupons')
  @Route('List your coupons, newest first', { returns: pageOf(couponSchema) })
  list(@Caller() caller: Caller, @Query({ schema: pageQuery }) query: PageQuery): Promise<Page<CouponView>> {
    return this.lookups.couponsOf(caller.id, query);
  }
}
