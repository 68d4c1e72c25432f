import { Injectable } from '@nestjs/common';
import { Database, newId, Transactions, type Transaction } from '@openrun/database';
import {
  IdempotencyKeys,
  notFound,
  toPage,
  type IdempotentRequest,
  type Page,
  type PageQuery,
} from '@openrun/http';
import { Campaign } from './campaign.entity.js';
import type { CampaignView, NewCampaign } from './coupons.schemas.js';
import { toCampaignView } from './coupons.views.js';
import { readUseCounts } from './use-counts.js';

/** Campaigns as staff see them. Every figure comes from a counter, so a campaign's size costs nothing. */
@Injectable()
export class Campaigns {
  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
  ) {}

  async create(fields: NewCampaign, request?: IdempotentRequest): Promise<CampaignView> {
    const id = await this.transactions.run((tx) =>
      request ? IdempotencyKeys.once(tx, request, () => this.add(tx, fields)) : this.add(tx, fields),
    );
    return this.get(id);
  }

  async list({ limit, cursor }: PageQuery): Promise<Page<CampaignView>> {
    const campaigns = await this.database.select(
      Campaign,
      `${cursor ? 'WHERE id < ?' : ''} ORDER BY id DESC LIMIT ${limit + 1}`,
      cursor?.slice(0, 1),
    );
    return toPage(await this.withUses(campaigns), limit, ({ id }) => [id]);
  }

  async get(id: string): Promise<CampaignView> {
    const [campaign] = await this.withUses(await this.database.find(Campaign, [id]));
    if (!campaign) throw notFound('coupon campaign');
    return campaign;
  }

  /** Stops new requests. Those already accepted are still decided, and issued coupons stay valid. */
  async close(id: string): Promise<CampaignView> {
    await this.database.execute(
      'UPDATE coupon_campaigns SET closed_at = ? WHERE id = ? AND closed_at IS NULL',
      [new Date(), id],
    );
    return this.get(id);
  }

  private async add(tx: Transaction, fields: NewCampaign): Promise<string> {
    const id = newId();
    await tx.insert(Campaign, [
      { ...fields, id, closedAt: null, accepted: 0, decided: 0, createdAt: new Date() },
    ]);
    return id;
  }

  private async withUses(campaigns: Campaign[]): Promise<CampaignView[]> {
    const used = await readUseCounts(
      this.database,
      campaigns.map(({ id }) => id),
    );
    return campaigns.map((campaign) => toCampaignView(campaign, used.get(campaign.id)));
  }
}
