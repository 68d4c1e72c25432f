import { Injectable } from '@nestjs/common';
import { Database, DatabaseSettings, GroupCommit, type Outcome } from '@openrun/database';
import { notFound, toPage, type Page, type PageQuery } from '@openrun/http';
import type { Traced } from '@openrun/telemetry';
import { CouponRequest } from './coupon-request.entity.js';
import { Coupon } from './coupon.entity.js';
import type { CouponView, PublicCampaignView, RequestView } from './coupons.schemas.js';
import { readCampaigns } from './coupons.store.js';
import { toCouponView, toPublicCampaignView, toRequestView } from './coupons.views.js';

interface Lookup extends Traced {
  id: string;
}

interface Poll extends Lookup {
  customerId: string;
}

/** What customers read. A whole crowd watches a campaign and polls, so those reads share their statements. */
@Injectable()
export class CouponLookups {
  private readonly watching = new GroupCommit('read_coupon_campaigns', this.settings, (lookups: Lookup[]) =>
    this.findCampaigns(lookups),
  );
  private readonly polling = new GroupCommit('poll_coupon_requests', this.settings, (polls: Poll[]) =>
    this.findRequests(polls),
  );

  constructor(
    private readonly database: Database,
    private readonly settings: DatabaseSettings,
  ) {}

  campaign(id: string): Promise<PublicCampaignView> {
    return this.watching.submit({ id });
  }

  request(id: string, customerId: string): Promise<RequestView> {
    return this.polling.submit({ id, customerId });
  }

  /** Most recently requested first. */
  async couponsOf(customerId: string, { limit, cursor }: PageQuery): Promise<Page<CouponView>> {
    const coupons = await this.database.select(
      Coupon,
      `FORCE INDEX (by_customer) WHERE customer_id = ? ${cursor ? 'AND id < ?' : ''} ORDER BY id DESC LIMIT ${limit + 1}`,
      cursor ? [customerId, cursor[0]] : [customerId],
    );
    const campaigns = await readCampaigns(
      this.database,
      coupons.map(({ campaignId }) => campaignId),
    );
    const views = coupons.map((coupon) => toCouponView(coupon, campaigns.get(coupon.campaignId)!));
    return toPage(views, limit, ({ id }) => [id]);
  }

  private async findCampaigns(lookups: Lookup[]): Promise<Outcome<PublicCampaignView>[]> {
    const campaigns = await readCampaigns(
      this.database,
      lookups.map(({ id }) => id),
    );
    return lookups.map(({ id }) => {
      const campaign = campaigns.get(id);
      return campaign ? toPublicCampaignView(campaign) : notFound('coupon campaign');
    });
  }

  private async findRequests(polls: Poll[]): Promise<Outcome<RequestView>[]> {
    const found = await this.database.find(
      CouponRequest,
      polls.map(({ id }) => id),
    );
    const campaigns = await readCampaigns(
      this.database,
      found.map(({ campaignId }) => campaignId),
    );
    const requests = new Map(found.map((request) => [request.id, request]));
    return polls.map(({ id, customerId }) => {
      const request = requests.get(id);
      if (request?.customerId !== customerId) return notFound('coupon request');
      return toRequestView(request, campaigns.get(request.campaignId)!);
    });
  }
}
