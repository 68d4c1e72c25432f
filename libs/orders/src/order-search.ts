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
    const { source, id: idColumn, filters } = planFor(query);
    const found = await this.database.select(
      Order,
      `${source} WHERE ${['TRUE', ...filters.keys()].join(' AND ')} ORDER BY ${idColumn} DESC LIMIT ?`,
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

/** Which index to walk, the column that has the order's id in it, and each condition with its one parameter. */
function planFor({ status, customerId, productId, from, to, cursor }: OrderQuery): {
  source: string;
  id: string;
  filters: Map<string, unknown>;
} {
  const filters = new Map<string, unknown>();
  const byCustomer = customerId !== undefined;
  const id = productId && !byCustomer ? 'line.order_id' : 'id';
  const source = [
    // A customer has few orders, but the limit can tempt MySQL to walk everyone's in id order instead.
    byCustomer ? 'FORCE INDEX (holds)' : '',
    productId ? 'JOIN order_lines AS line FORCE INDEX (sales) ON line.order_id = id' : '',
  ].join(' ');

  if (byCustomer) filters.set('orders.customer_id = ?', customerId);
  if (productId) filters.set('line.product_id = ?', productId);
  if (cursor) filters.set(`${id} < ?`, cursor[0]);
  // Only unpaid orders have an expiry. Saying so lets the status index give the others in id order.
  if (status)
    filters.set(status === 'pending_payment' ? 'status = ?' : 'status = ? AND expires_at IS NULL', status);
  // An id begins with a time just after its order's, so it serves as the index on time.
  if (from) filters.set('created_at >= ?', from).set(`${id} >= ?`, firstIdAt(from.getTime()));
  if (to) filters.set('created_at < ?', to).set(`${id} <= ?`, firstIdAt(to.getTime() + 60_000));
  return { source, id, filters };
}
