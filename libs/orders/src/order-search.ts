import { Injectable } from '@nestjs/common';
import { Database, firstIdAt } from '@openrun/database';
import { notFound, toPage, type Page } from '@openrun/http';
import type { OrderView } from './order-view.js';
import { Order, TimelineEntry, type OrderWithLines } from './order.entities.js';
import { Orders } from './orders.js';
import type { OrderQuery, TimelineEntryView } from './orders.schemas.js';

/** Reads of orders. With a `customerId` they see that customer's only; without, they are for staff. */
@Injectable()
export class OrderSearch {
  constructor(
    private readonly database: Database,
    private readonly orders: Orders,
  ) {}

  async get(orderId: string, customerId?: string): Promise<OrderView> {
    const views = await this.orders.present(this.database, [await this.find(orderId, customerId)]);
    return views.get(orderId)!;
  }

  /** Newest first. */
  async list(query: OrderQuery): Promise<Page<OrderView>> {
    const filters = filtersOf(query);
    // A customer has few orders, but the limit can tempt MySQL to walk everyone's in id order instead.
    const index = query.customerId === undefined ? '' : 'FORCE INDEX (holds)';
    const found = await this.database.select(
      Order,
      `${index} WHERE ${['TRUE', ...filters.keys()].join(' AND ')} ORDER BY id DESC LIMIT ?`,
      [...filters.values(), query.limit + 1],
    );
    const { items, nextCursor } = toPage(found, query.limit, ({ id }) => [id]);
    const views = await this.orders.present(this.database, await this.orders.withLines(this.database, items));
    return { items: [...views.values()], nextCursor };
  }

  /** Oldest first. */
  async timeline(orderId: string, customerId?: string): Promise<Page<TimelineEntryView>> {
    const { createdAt, total } = await this.find(orderId, customerId);
    const entries = await this.database.select(TimelineEntry, 'WHERE order_id = ? ORDER BY id', [orderId]);
    const steps = entries.map(({ type, at, actor, staffId, detail }) => ({
      type,
      at: at.toISOString(),
      actor,
      ...(customerId === undefined && staffId !== null && { staffId }),
      detail,
    }));
    return {
      items: [
        { type: 'placed', at: createdAt.toISOString(), actor: 'customer', detail: { total } },
        ...steps,
      ],
      nextCursor: null,
    };
  }

  private async find(orderId: string, customerId?: string): Promise<OrderWithLines> {
    const order = (await this.orders.find(this.database, [orderId])).get(orderId);
    if (!order || (customerId !== undefined && order.customerId !== customerId)) throw notFound('order');
    return order;
  }
}

/** Each condition with its one parameter. */
function filtersOf({ status, customerId, productId, from, to, cursor }: OrderQuery): Map<string, unknown> {
  const filters = new Map<string, unknown>();
  if (cursor) filters.set('id < ?', cursor[0]);
  if (customerId !== undefined) filters.set('customer_id = ?', customerId);
  if (productId) filters.set('id IN (SELECT order_id FROM order_lines WHERE product_id = ?)', productId);
  // Only unpaid orders have an expiry. Saying so lets the status index give the others in id order.
  if (status)
    filters.set(status === 'pending_payment' ? 'status = ?' : 'status = ? AND expires_at IS NULL', status);
  // An id begins with a time just after its order's, so the primary key serves as the index on time.
  if (from) filters.set('created_at >= ?', from).set('id >= ?', firstIdAt(from.getTime()));
  if (to) filters.set('created_at < ?', to).set('id <= ?', firstIdAt(to.getTime() + 60_000));
  return filters;
}
