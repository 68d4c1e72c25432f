import { Injectable } from '@nestjs/common';
import { databaseTime, groupBy, newId, type Sql, type Transaction } from '@openrun/database';
import { Payment } from './payment.entity.js';
import { PaymentSettings } from './payments.settings.js';

export type NewPayment = Pick<Payment, 'orderId' | 'gateway' | 'paymentKey' | 'amount' | 'currency'>;

/** The record of attempts. An order's lock guards its attempts, so they need no lock of their own. */
@Injectable()
export class Payments {
  constructor(private readonly settings: PaymentSettings) {}

  /** By order, oldest first. */
  async ofOrders(sql: Sql, orderIds: string[]): Promise<Map<string, Payment[]>> {
    if (orderIds.length === 0) return new Map();
    const payments = await sql.select(Payment, 'FORCE INDEX (by_order) WHERE order_id IN (?) ORDER BY id', [
      orderIds,
    ]);
    return groupBy(payments, ({ orderId }) => orderId);
  }

  /** A first attempt with a key, or the next round of an `earlier` one. It is not saved yet. */
  begin(payment: NewPayment, earlier?: Payment): Payment {
    return {
      ...payment,
      id: earlier?.id ?? newId(),
      gateway: earlier?.gateway ?? payment.gateway,
      status: 'unknown',
      decline: null,
      gatewayCode: null,
      round: (earlier?.round ?? 0) + 1,
      overdueAt: databaseTime(this.settings.timeoutMs),
      startedAt: new Date(),
    };
  }

  save(tx: Transaction, payments: Payment[]): Promise<void> {
    return tx.upsert(Payment, payments, [
      'amount',
      'currency',
      'status',
      'decline',
      'gatewayCode',
      'round',
      'overdueAt',
      'startedAt',
    ]);
  }

  /** Attempts whose request never recorded an outcome. The caller must give each a job in this transaction. */
  async takeOverdue(tx: Transaction, limit: number): Promise<Payment[]> {
    const overdue = await tx.select(
      Payment,
      'FORCE INDEX (overdue) WHERE overdue_at <= NOW(3) ORDER BY overdue_at LIMIT ? FOR UPDATE SKIP LOCKED',
      [limit],
    );
    for (const payment of overdue) payment.overdueAt = null;
    await tx.upsert(Payment, overdue, ['overdueAt']);
    return overdue;
  }

  /** Staff have stopped asking the gateway about an attempt. */
  async giveUp(tx: Transaction, id: string, round: number): Promise<void> {
    await tx.execute(
      `UPDATE payments SET status = 'declined', decline = 'refused', gateway_code = 'discarded'
       WHERE id = ? AND round = ? AND status = 'unknown'`,
      [id, round],
    );
  }
}
