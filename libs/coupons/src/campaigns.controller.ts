import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  MaybeIdempotent,
  pageOf,
  pageQuery,
  Route,
  type IdempotentRequest,
  type Page,
  type PageQuery,
} from '@openrun/http';
import { Campaigns } from './campaigns.js';
import { campaignSchema, newCampaignSchema, type CampaignView, type NewCampaign } from './coupons.schemas.js';

@ApiTags('Coupons')
@Controller('v1/admin/coupon-campaigns')
export class CampaignsController {
  constructor(private readonly campaigns: Campaigns) {}

  @Post()
  @Route('Create a coupon campaign', { status: 201, returns: campaignSchema })
  create(
    @Body({ schema: newCampaignSchema }) fields: NewCampaign,
    @MaybeIdempotent() request: IdempotentRequest | undefined,
  ): Promise<CampaignView> {
    return this.campaigns.create(fields, request);
  }

  @Get()
  @Route('List coupon campaigns, newest first', { returns: pageOf(campaignSchema) })
  list(@Query({ schema: pageQuery }) query: PageQuery): Promise<Page<CampaignView>> {
    return this.campaigns.list(query);
  }

  @Get(':id')
  @Route('Get a coupon campaign with its counts', { returns: campaignSchema })
  get(@Param('id') id: string): Promise<CampaignView> {
    return this.campaigns.get(id);
  }

  @Post(':id/close')
  @Route('Close a coupon campaign to new requests', { returns: campaignSchema })
  close(@Param('id') id: string): Promise<CampaignView> {
    return this.campaigns.close(id);
  }
}
