import { Injectable } from '@nestjs/common';
import { newId, type Sql, type Transaction } from '@openrun/database';
import { Jobs } from '@openrun/messaging';
import type { Traced } from '@openrun/telemetry';
import { jobOf, RefundJob } from './refund-job.js';
import { Refund } from './refund.entity.js';

export type RefundRequest = Pick<Refund, 'paymentId' | 'orderId' | 'customerId' | 'amount'> & Traced;

@Injectable()
export class Refunds {
  constructor(private readonly jobs: Jobs) {}

  /** The caller holds the orders' locks, which is what keeps a payment's refunds within its amount. */
  async request(tx: Transaction, requests: RefundRequest[]): Promise<void> {
    const createdAt = new Date();
    const refunds = requests.map((request): Refund & Traced => {
      const id = newId();
      return {
        ...request,
        id,
        status: 'pending',
        refusals: 0,
        refusedAt: null,
        gatewayCode: null,
        jobId: id,
        createdAt,
      };
    });
    await tx.insert(Refund, refunds);
    await this.jobs.enqueue(
      tx,
      RefundJob,
      refunds.map((refund) => ({ ...jobOf(refund), traceparent: refund.traceparent })),
    );
  }

  /** Oldest first. */
  async ofOrders(sql: Sql, orderIds: string[]): Promise<Refund[]> {
    if (orderIds.length === 0) return [];
    return sql.select(Refund, 'FORCE INDEX (by_order) WHERE order_id IN (?) ORDER BY id', [orderIds]);
  }
}
