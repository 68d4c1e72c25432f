import { Injectable } from '@nestjs/common';
import {
  Database,
  DatabaseSettings,
  GroupCommit,
  Transactions,
  type Outcome,
  type Transaction,
} from '@openrun/database';
import { Campaign } from './campaign.entity.js';
import { CouponRequest } from './coupon-request.entity.js';
import { CouponsRequested } from './coupon.events.js';
import type { RequestView } from './coupons.schemas.js';
import { readCampaigns, readEarlierRequests } from './coupons.store.js';
import { RequestQueue, type AskForCoupon } from './request-queue.js';

/** Repeats and refusals are answered from two reads that a whole group shares. Only newcomers go on to a lock. */
@Injectable()
export class RequestCoupons {
  private readonly screening = new GroupCommit(
    'screen_coupon_requests',
    this.settings,
    (commands: AskForCoupon[]) => this.screenAll(commands),
  );
  private readonly accepting = this.transactions.group('request_coupons', (tx, commands: AskForCoupon[]) =>
    this.acceptAll(tx, commands),
  );

  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
    private readonly settings: DatabaseSettings,
  ) {}

  async request(command: AskForCoupon): Promise<RequestView> {
    return (await this.screening.submit(command)) ?? this.accepting.submit(command);
  }

  private async screenAll(commands: AskForCoupon[]): Promise<Outcome<RequestView | undefined>[]> {
    // Campaigns first: once one is seen sold out or closed by staff, all of its requests have committed.
    const campaigns = await readCampaigns(this.database, campaignIdsOf(commands));
    const queue = new RequestQueue(campaigns, await readEarlierRequests(this.database, commands), new Date());
    return commands.map((command) => queue.answer(command));
  }

  private async acceptAll(tx: Transaction, commands: AskForCoupon[]): Promise<Outcome<RequestView>[]> {
    const [campaigns, earlier] = await Promise.all([
      tx.lock(Campaign, campaignIdsOf(commands)),
      readEarlierRequests(tx, commands),
    ]);
    const queue = new RequestQueue(campaigns, earlier, new Date());
    const outcomes = commands.map((command) => queue.join(command));

    const joined = [...new Set(campaignIdsOf(queue.added))].map((id) => campaigns.get(id)!);
    await tx.insert(CouponRequest, queue.added);
    await tx.upsert(Campaign, joined, ['accepted']);

    for (const { id, accepted } of joined) {
      const cause = commands.find(({ campaignId }) => campaignId === id);
      tx.publish(CouponsRequested, { campaignId: id, accepted }, cause);
    }
    return outcomes;
  }
}

function campaignIdsOf(items: { campaignId: string }[]): string[] {
  return items.map(({ campaignId }) => campaignId);
}
