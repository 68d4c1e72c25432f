import { Injectable } from '@nestjs/common';
import { Transactions, type Outcome, type Transaction } from '@openrun/database';
import { notFound, Problem } from '@openrun/http';
import { Payments, PaymentSettings, type GatewayName, type Payment } from '@openrun/payments';
import type { Traced } from '@openrun/telemetry';
import { amountDue } from '../money.js';
import { invalidState } from '../order-rules.js';
import type { OrderWithLines } from '../order.entities.js';
import { Orders } from '../orders.js';

export interface StartPayment extends Traced {
  orderId: string;
  gateway: GatewayName;
  paymentKey: string;
  /** Whose order it must be. Absent when the gateway is the one that speaks. */
  customerId?: string;
  /** The gateway has the money already, so the attempt is recorded whatever state the order is in. */
  charged?: boolean;
}

export interface Started {
  payment: Payment;
  /** Whether this command began the attempt, and so is the one to call the gateway. */
  fresh: boolean;
}

/** Records attempts before the gateway hears of them, so that no charge can go unnoticed. */
@Injectable()
export class StartPayments {
  private readonly group = this.transactions.group('start payments', (tx, commands: StartPayment[]) =>
    this.startAll(tx, commands),
  );

  constructor(
    private readonly transactions: Transactions,
    private readonly orders: Orders,
    private readonly payments: Payments,
    private readonly settings: PaymentSettings,
  ) {}

  start(command: StartPayment): Promise<Started> {
    return this.group.submit(command);
  }

  /** Why the order cannot take another key now, if it cannot. */
  obstacle(order: OrderWithLines, others: Payment[]): Problem | undefined {
    const orderStatus = order.status;
    if (orderStatus !== 'pending_payment') return invalidState(order, 'it cannot be paid');

    // Waiting spares the buyer a second charge. A gateway that stays silent must not cost them the order, though.
    const recent = Date.now() - this.settings.timeoutMs;
    if (others.some(({ status, startedAt }) => status === 'unknown' && startedAt.getTime() > recent)) {
      const detail = `The order is ${orderStatus}, and another payment for it is under way. Read the order again shortly.`;
      return new Problem(409, 'payment_in_progress', detail, { orderStatus, retryAfter: 1 });
    }
    if (others.length >= this.settings.PAYMENT_ATTEMPTS_MAX) {
      const detail = `The order is ${orderStatus}, and has used its ${others.length} attempts to pay. Cancel it and order again.`;
      return new Problem(409, 'too_many_payment_attempts', detail, { orderStatus });
    }
    return undefined;
  }

  private async startAll(tx: Transaction, commands: StartPayment[]): Promise<Outcome<Started>[]> {
    const orderIds = commands.map(({ orderId }) => orderId);
    const [book, attempts] = await Promise.all([
      this.orders.lock(tx, orderIds),
      this.payments.ofOrders(tx, orderIds),
    ]);
    const begun: Payment[] = [];

    const outcomes = commands.map(
      ({ orderId, customerId, gateway, paymentKey, charged }): Outcome<Started> => {
        const order = book.get(orderId, customerId);
        if (!order) return notFound('order');
        const all = attempts.get(orderId) ?? [];
        const earlier = all.find((attempt) => attempt.paymentKey === paymentKey);
        const worthRepeating =
          earlier?.decline === 'incomplete' || (charged && earlier?.status === 'declined');
        if (earlier && !worthRepeating) return { payment: earlier, fresh: false };

        const others = all.filter((attempt) => attempt !== earlier);
        const obstacle = charged ? undefined : this.obstacle(order, others);
        if (obstacle) return obstacle;
        const { currency } = order;
        const payment = this.payments.begin(
          { orderId, gateway, paymentKey, amount: amountDue(order), currency },
          earlier,
        );
        attempts.set(orderId, [...others, payment]);
        begun.push(payment);
        return { payment, fresh: true };
      },
    );

    await this.payments.save(tx, begun);
    return outcomes;
  }
}
