import type { Transaction } from '@openrun/database';
import type { Traced } from '@openrun/telemetry';
import { amountDue, keptValue } from './money.js';
import type { OrderWithLines } from './order.entities.js';
import { OrderCancelled, OrderExpired, OrderPaid, OrderPlaced } from './order.events.js';
import { ProductCancelled, ProductOrdered, ProductPaid, ProductReturned } from './sales.events.js';

export function announcePlacement(tx: Transaction, order: OrderWithLines, cause: Traced): void {
  const { id: orderId, customerId, currency, total } = order;
  const items = order.lines.map(({ productId, quantity }) => ({ productId, quantity }));
  tx.publish(OrderPlaced, { orderId, customerId, currency, total, items }, cause);
  for (const { productId, quantity } of items)
    tx.publish(ProductOrdered, { productId, orderId, quantity, revenue: 0 }, cause);
  if (order.paidAt) announcePayment(tx, order, cause);
}

/** Publishes the difference between two states of an order, so the events cannot disagree with the rows. */
export function announceChange(
  tx: Transaction,
  before: OrderWithLines,
  after: OrderWithLines,
  cause?: Traced,
): void {
  const { id: orderId, customerId, currency, status } = after;
  const items = [];
  for (const [index, line] of after.lines.entries()) {
    const { productId } = line;
    const was = before.lines[index]!;
    const cancelled = line.cancelledQuantity - was.cancelledQuantity;
    const returned = line.returnedQuantity - was.returnedQuantity;
    const revenue = before.paidAt ? keptValue(line) - keptValue(was) : 0;
    if (returned > 0) tx.publish(ProductReturned, { productId, orderId, quantity: returned, revenue }, cause);
    if (cancelled > 0) {
      tx.publish(ProductCancelled, { productId, orderId, quantity: cancelled, revenue }, cause);
      items.push({ productId, quantity: cancelled });
    }
  }

  if (items.length > 0 && status === 'expired') {
    tx.publish(OrderExpired, { orderId, customerId, currency, items }, cause);
  } else if (items.length > 0) {
    const refundAmount = after.refundAmount - before.refundAmount;
    tx.publish(
      OrderCancelled,
      { orderId, customerId, currency, items, whole: status === 'cancelled', refundAmount },
      cause,
    );
  }
  if (after.paidAt && !before.paidAt) announcePayment(tx, after, cause);
}

function announcePayment(tx: Transaction, order: OrderWithLines, cause?: Traced): void {
  const { id: orderId, customerId, currency } = order;
  tx.publish(OrderPaid, { orderId, customerId, currency, amount: amountDue(order) }, cause);
  for (const line of order.lines) {
    const quantity = line.quantity - line.cancelledQuantity;
    if (quantity > 0)
      tx.publish(
        ProductPaid,
        { productId: line.productId, orderId, quantity, revenue: keptValue(line) },
        cause,
      );
  }
}
