import { Injectable } from '@nestjs/common';
import { Product } from '@openrun/catalog';
import { Database, newId, Transactions, type Transaction } from '@openrun/database';
import {
  IdempotencyKeys,
  invalidRequest,
  notFound,
  toPage,
  type IdempotentRequest,
  type Page,
  type PageQuery,
} from '@openrun/http';
import { Channels } from '../channels/channels.js';
import { BULK_TYPE } from '../kinds/kinds.js';
import type { ChannelName } from '../notice.entities.js';
import { BulkNotice } from './bulk-notice.entity.js';
import { toBulkNoticeView, type BulkNoticeView, type NewBulkNotice } from './bulk.schemas.js';
import { cancelBulkNotice } from './cancel-bulk-notice.js';
import { PostBulkNotice } from './post-bulk-notice.js';

@Injectable()
export class BulkNotices {
  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
    private readonly channels: Channels,
    private readonly posting: PostBulkNotice,
  ) {}

  async create(fields: NewBulkNotice, staffId: string, request: IdempotentRequest): Promise<BulkNoticeView> {
    const id = await this.transactions.run((tx) =>
      IdempotencyKeys.once(tx, request, () => this.start(tx, fields, staffId)),
    );
    return this.get(id);
  }

  async list({ limit, cursor }: PageQuery): Promise<Page<BulkNoticeView>> {
    const bulks = await this.database.select(
      BulkNotice,
      `${cursor ? 'WHERE id < ?' : ''} ORDER BY id DESC LIMIT ${limit + 1}`,
      cursor?.slice(0, 1),
    );
    return toPage(bulks.map(toBulkNoticeView), limit, ({ id }) => [id]);
  }

  async get(id: string): Promise<BulkNoticeView> {
    const [bulk] = await this.database.find(BulkNotice, [id]);
    if (!bulk) throw notFound('bulk notice');
    return toBulkNoticeView(bulk);
  }

  async cancel(id: string): Promise<BulkNoticeView> {
    await cancelBulkNotice(this.database, id);
    return this.get(id);
  }

  private async start(tx: Transaction, fields: NewBulkNotice, staffId: string): Promise<string> {
    const { title, text, productId = null, customerIds } = fields;
    if (productId && (await tx.find(Product, [productId])).length === 0) throw notFound('product');
    const bulk: BulkNotice = {
      id: newId(),
      title,
      text,
      productId,
      channels: this.choose(fields.channels),
      staffId,
      reached: '',
      recipients: 0,
      pending: 0,
      sent: 0,
      failed: 0,
      skipped: 0,
      cancelledAt: null,
      createdAt: new Date(),
    };
    await tx.insert(BulkNotice, [bulk]);
    await (customerIds
      ? this.posting.toCustomers(tx, bulk, customerIds)
      : this.posting.toBuyers(tx, bulk.id));
    return bulk.id;
  }

  private choose(wanted: ChannelName[] | undefined): ChannelName[] {
    const usable = this.channels.configured
      .filter((channel) => channel.carries(BULK_TYPE))
      .map(({ name }) => name);
    const missing = wanted?.find((name) => !usable.includes(name));
    if (missing)
      throw invalidRequest({
        field: 'channels',
        message: `${missing} is not set up for the type ${BULK_TYPE}`,
      });
    return usable.filter((name) => wanted?.includes(name) ?? true);
  }
}
