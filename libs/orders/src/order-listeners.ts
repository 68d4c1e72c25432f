import { Injectable } from '@nestjs/common';
import { BeforeCommit, type EventOf, type Transaction } from '@openrun/database';
import { CustomerErased, Problem } from '@openrun/http';
import { RefundSucceeded } from '@openrun/payments';
import { toTimelineEntry } from './order-book.js';
import { TimelineEntry } from './order.entities.js';

/** What orders must do in other modules' transactions. */
@Injectable()
export class OrderListeners {
  @BeforeCommit(RefundSucceeded)
  noteRefunds(tx: Transaction, events: EventOf<typeof RefundSucceeded>[]): Promise<void> {
    const entries = events.map(({ data: { orderId, refundId, amount } }) =>
      toTimelineEntry(orderId, { type: 'refunded', detail: { refundId, amount } }),
    );
    return tx.insert(TimelineEntry, entries);
  }

  /** The amounts stay, so the books still balance. */
  @BeforeCommit(CustomerErased)
  async forgetAddresses(tx: Transaction, events: EventOf<typeof CustomerErased>[]): Promise<void> {
    const customerIds = events.map(({ data }) => data.customerId);
    const [open] = await tx.query<{ id: string }>(
      "SELECT id FROM orders FORCE INDEX (holds) WHERE customer_id IN (?) AND status IN ('pending_payment', 'paid', 'shipped') LIMIT 1",
      [customerIds],
    );
    if (open) {
      const detail =
        'An order still needs its address. Erase the customer once it is delivered or cancelled.';
      throw new Problem(409, 'orders_open', detail, { orderId: open.id });
    }
    await tx.execute('UPDATE orders SET shipping_address = NULL WHERE customer_id IN (?)', [customerIds]);
    await tx.execute(
      `UPDATE order_timeline JOIN orders ON orders.id = order_id SET detail = JSON_REMOVE(detail, '$.reason')
       WHERE customer_id IN (?)`,
      [customerIds],
    );
  }
}
