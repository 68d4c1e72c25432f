import { Injectable } from '@nestjs/common';
import { Coupons } from '@openrun/coupons';
import { groupBy, type Sql, type Transaction } from '@openrun/database';
import { Refunds } from '@openrun/payments';
import { OrderBook } from './order-book.js';
import { toOrderView, type OrderView } from './order-view.js';
import { Order, OrderLine, type OrderWithLines } from './order.entities.js';

/** Loads orders, for this module's use cases and for the modules that build on it. */
@Injectable()
export class Orders {
  constructor(
    private readonly coupons: Coupons,
    private readonly refunds: Refunds,
  ) {}

  /** An order's lock also guards its lines. */
  async lock(tx: Transaction, orderIds: string[]): Promise<OrderBook> {
    const [locked, lines] = await Promise.all([tx.lock(Order, orderIds), tx.find(OrderLine, orderIds)]);
    const orders = joinLines([...locked.values()], lines);
    return new OrderBook(tx, new Map(orders.map((order) => [order.id, order])), this.coupons, this.refunds);
  }

  async find(sql: Sql, orderIds: string[]): Promise<Map<string, OrderWithLines>> {
    const orders = await this.withLines(sql, await sql.find(Order, orderIds));
    return new Map(orders.map((order) => [order.id, order]));
  }

  async withLines(sql: Sql, orders: Order[]): Promise<OrderWithLines[]> {
    return joinLines(
      orders,
      await sql.find(
        OrderLine,
        orders.map(({ id }) => id),
      ),
    );
  }

  /** The orders as the API shows them, by id. */
  async present(sql: Sql, orders: OrderWithLines[]): Promise<Map<string, OrderView>> {
    const refunds = groupBy(
      await this.refunds.ofOrders(
        sql,
        orders.map(({ id }) => id),
      ),
      ({ orderId }) => orderId,
    );
    return new Map(orders.map((order) => [order.id, toOrderView(order, refunds.get(order.id) ?? [])]));
  }

  /** Whether the customer has paid for the product and not cancelled all of it. */
  async hasBought(sql: Sql, customerId: string, productId: string): Promise<boolean> {
    return (
      (await sql.query(`SELECT 1 ${PURCHASES} AND line.customer_id = ? LIMIT 1`, [productId, customerId]))
        .length > 0
    );
  }

  /** The next customers who have bought the product, in id order. Start with `after` empty. */
  async buyersOf(sql: Sql, productId: string, after: string, limit: number): Promise<string[]> {
    const rows = await sql.query<{ id: string }>(
      `SELECT DISTINCT line.customer_id AS id ${PURCHASES} AND line.customer_id > ? ORDER BY line.customer_id LIMIT ?`,
      [productId, after, limit],
    );
    return rows.map(({ id }) => id);
  }
}

function joinLines(orders: Order[], lines: OrderLine[]): OrderWithLines[] {
  const byOrder = groupBy(lines, ({ orderId }) => orderId);
  return orders.map((order) => ({
    ...order,
    lines: byOrder.get(order.id)!.sort((a, b) => a.position - b.position),
  }));
}

const PURCHASES = `
  FROM order_lines AS line FORCE INDEX (buyers) STRAIGHT_JOIN orders ON orders.id = line.order_id
  WHERE line.product_id = ? AND line.cancelled_quantity < line.quantity AND orders.paid_at IS NOT NULL`;
