import { Injectable } from '@nestjs/common';
import { BeforeCommit, Database, type EventOf, type Transaction } from '@openrun/database';
import { notFound } from '@openrun/http';
import { Payments, RefundFailed, Refunds } from '@openrun/payments';
import { toTimelineEntry } from '../order-book.js';
import { Order, TimelineEntry } from '../order.entities.js';
import type { StaffPayment } from './paying.schemas.js';

@Injectable()
export class PaymentHistory {
  constructor(
    private readonly database: Database,
    private readonly payments: Payments,
    private readonly refunds: Refunds,
  ) {}

  async of(orderId: string): Promise<StaffPayment[]> {
    const [order] = await this.database.find(Order, [orderId]);
    if (!order) throw notFound('order');
    const payments = (await this.payments.ofOrders(this.database, [orderId])).get(orderId) ?? [];
    const refunds = await this.refunds.ofOrders(this.database, [orderId]);

    return payments.map(
      ({ id, gateway, paymentKey, amount, currency, status, decline, gatewayCode, startedAt }) => ({
        id,
        gateway,
        paymentKey,
        amount,
        currency,
        status,
        kept: id === order.paymentId,
        decline,
        gatewayCode,
        startedAt: startedAt.toISOString(),
        refunds: refunds
          .filter(({ paymentId }) => paymentId === id)
          .map((refund) => ({
            id: refund.id,
            amount: refund.amount,
            status: refund.status,
            gatewayCode: refund.gatewayCode,
            jobId: refund.jobId,
            createdAt: refund.createdAt.toISOString(),
          })),
      }),
    );
  }

  @BeforeCommit(RefundFailed)
  noteFailedRefunds(tx: Transaction, events: EventOf<typeof RefundFailed>[]): Promise<void> {
    const entries = events.map(({ data: { orderId, refundId, amount } }) =>
      toTimelineEntry(orderId, { type: 'refund_failed', detail: { refundId, amount } }),
    );
    return tx.insert(TimelineEntry, entries);
  }
}
