import { Injectable } from '@nestjs/common';
import { Transactions, type Transaction } from '@openrun/database';
import { defineJob, JobRunner, Jobs } from '@openrun/messaging';
import { Orders } from '@openrun/orders';
import { z } from 'zod';
import { BULK_TYPE } from '../kinds/kinds.js';
import { PostNotices } from '../post-notices.js';
import { BulkNotice } from './bulk-notice.entity.js';
import { cancelBulkNotice } from './cancel-bulk-notice.js';

const BUYERS_PER_PAGE = 1000;

const pageSchema = z.object({ bulkId: z.string(), after: z.string() });

/** One at a time, so that bulk notices take one of the jobs' connections however many there are. */
const PostPage = defineJob({ kind: 'bulk_page', schema: pageSchema, concurrency: 1 });

/** Walks a product's buyers a page at a time. A page commits with the job for the next, so none is missed or repeated. */
@Injectable()
export class PostBulkNotice {
  constructor(
    private readonly notices: PostNotices,
    private readonly orders: Orders,
    private readonly jobs: Jobs,
    transactions: Transactions,
    runner: JobRunner,
  ) {
    runner.handle(PostPage, {
      run: ({ payload }) => transactions.run((tx) => this.postPage(tx, payload)),
      discard: (tx, { bulkId }) => cancelBulkNotice(tx, bulkId),
    });
  }

  async toCustomers(tx: Transaction, bulk: BulkNotice, customerIds: string[]): Promise<void> {
    await this.post(tx, bulk, [...new Set(customerIds)], null);
  }

  toBuyers(tx: Transaction, bulkId: string, after = ''): Promise<void> {
    return this.jobs.enqueue(tx, PostPage, [{ payload: { bulkId, after } }]);
  }

  private async postPage(tx: Transaction, { bulkId, after }: z.output<typeof pageSchema>): Promise<void> {
    const bulk = (await tx.lock(BulkNotice, [bulkId])).get(bulkId);
    if (bulk?.reached !== after || bulk.cancelledAt) return;
    const buyers = await this.orders.buyersOf(tx, bulk.productId!, after, BUYERS_PER_PAGE);
    const reached = buyers[BUYERS_PER_PAGE - 1] ?? null;
    await this.post(tx, bulk, buyers, reached);
    if (reached !== null) await this.toBuyers(tx, bulkId, reached);
  }

  private async post(
    tx: Transaction,
    bulk: BulkNotice,
    customerIds: string[],
    reached: string | null,
  ): Promise<void> {
    const drafts = customerIds.map((customerId) => ({
      customerId,
      type: BULK_TYPE,
      orderId: null,
      facts: {},
    }));
    const queued = await this.notices.post(tx, drafts, bulk);
    await tx.execute(
      'UPDATE bulk_notices SET reached = ?, recipients = recipients + ?, pending = pending + ? WHERE id = ?',
      [reached, drafts.length, queued, bulk.id],
    );
  }
}
