import { Injectable } from '@nestjs/common';
import { Database, groupBy } from '@openrun/database';
import { notFound, toCursor, toPage, type Page } from '@openrun/http';
import { Orders } from '@openrun/orders';
import { Inboxes } from '../inbox/inboxes.js';
import { CHANNEL_NAMES, Delivery, DELIVERY_STATUSES, Notice } from '../notice.entities.js';
import type { HistoryEntry, HistoryQuery } from './history.schemas.js';

/** The most rows that one request looks through. More indexes would be paid for by every order. */
const SCAN_LIMIT = 20_000;

const HAS_DELIVERY = `(SELECT 1 FROM notice_deliveries AS own FORCE INDEX (PRIMARY)
                       WHERE own.notice_id = notices.id AND (own.channel, own.status) IN (?) LIMIT 1)`;

type Conditions = Record<string, unknown>;

/** An index that yields notice ids, newest first. */
interface Source {
  table: string;
  id: string;
  conditions: Conditions;
  join: string;
}

@Injectable()
export class NoticeHistory {
  constructor(
    private readonly database: Database,
    private readonly inboxes: Inboxes,
    private readonly orders: Orders,
  ) {}

  async get(id: string): Promise<HistoryEntry> {
    const [notice] = await this.database.find(Notice, [id]);
    if (!notice?.customerId) throw notFound('notification');
    return (await this.present([notice]))[0]!;
  }

  /** A filter that matches little can give a short or empty page, whose cursor carries on from where it stopped. */
  async search(query: HistoryQuery): Promise<Page<HistoryEntry>> {
    const { orderId, bulkId, type, channel, status, cursor, limit } = query;
    const customerId = query.customerId ?? (orderId && (await this.customerOf(orderId)));
    const source = sourceFor(customerId, status);
    const range = { ...source.conditions, [`${source.id} < ?`]: cursor?.[0] };
    const [edge] = await this.idsFrom(source, '', range, `1 OFFSET ${SCAN_LIMIT}`);

    const ids = await this.idsFrom(
      source,
      source.join,
      {
        ...range,
        [`${source.id} >= ?`]: edge,
        'notices.customer_id <> ?': '',
        'notices.order_id = ?': orderId,
        'notices.bulk_id = ?': bulkId,
        'notices.type = ?': type,
        [HAS_DELIVERY]: (channel ?? status) && deliveriesLike(query),
      },
      `${limit + 1}`,
    );
    const page = toPage(ids, limit, (id) => [id]);
    const notices = (await this.database.find(Notice, page.items)).filter((notice) => notice.customerId);
    return {
      items: await this.present(notices.reverse()),
      nextCursor: page.nextCursor ?? (edge ? toCursor([edge]) : null),
    };
  }

  private async customerOf(orderId: string): Promise<string> {
    return (await this.orders.find(this.database, [orderId])).get(orderId)?.customerId ?? '';
  }

  private async idsFrom(
    { table, id }: Source,
    join: string,
    conditions: Conditions,
    limit: string,
  ): Promise<string[]> {
    const given = Object.entries(conditions).filter(([, value]) => value !== undefined);
    const where = given.map(([condition]) => condition).join(' AND ') || 'TRUE';
    const rows = await this.database.query<{ id: string }>(
      `SELECT DISTINCT ${id} AS id FROM ${table} ${join} WHERE ${where} ORDER BY ${id} DESC LIMIT ${limit}`,
      given.map(([, value]) => value),
    );
    return rows.map((row) => row.id);
  }

  private async present(notices: Notice[]): Promise<HistoryEntry[]> {
    const views = await this.inboxes.present(notices);
    const deliveries = groupBy(
      await this.database.find(
        Delivery,
        notices.map(({ id }) => id),
      ),
      ({ noticeId }) => noticeId,
    );
    return notices.map(({ id, customerId, bulkId }, index) => ({
      ...views[index]!,
      customerId: customerId!,
      bulkId,
      deliveries: (deliveries.get(id) ?? []).map(
        ({ channel, status, attempts, resends, cause, providerId, jobId, updatedAt }) => ({
          channel,
          status,
          attempts,
          resends,
          cause,
          providerId,
          jobId,
          updatedAt: updatedAt.toISOString(),
        }),
      ),
    }));
  }
}

function sourceFor(customerId: string | undefined, status: string | undefined): Source {
  if (customerId === undefined && status) {
    return {
      table: 'notice_deliveries AS delivery FORCE INDEX (by_status)',
      id: 'delivery.notice_id',
      conditions: { 'delivery.status = ?': status },
      join: 'STRAIGHT_JOIN notices ON notices.id = delivery.notice_id',
    };
  }
  return {
    table: `notices FORCE INDEX (${customerId === undefined ? 'PRIMARY' : 'by_customer'})`,
    id: 'notices.id',
    conditions: { 'notices.customer_id = ?': customerId },
    join: '',
  };
}

function deliveriesLike({ channel, status }: HistoryQuery): string[][] {
  const statuses = status ? [status] : DELIVERY_STATUSES;
  return (channel ? [channel] : CHANNEL_NAMES).flatMap((name) => statuses.map((each) => [name, each]));
}
