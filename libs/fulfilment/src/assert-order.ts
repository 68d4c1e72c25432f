import type { Sql } from '@openrun/database';
import { notFound } from '@openrun/http';

/** With `customerId`, another customer's order is not found. */
export async function assertOrder(sql: Sql, orderId: string, customerId?: string): Promise<void> {
  const [order] = await sql.query<{ owner: string }>('SELECT customer_id AS owner FROM orders WHERE id = ?', [
    orderId,
  ]);
  if (!order || (customerId !== undefined && order.owner !== customerId)) throw notFound('order');
}
