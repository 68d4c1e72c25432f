import { Injectable } from '@nestjs/common';
import { Transactions, type Transaction } from '@openrun/database';
import type { Caller } from '@openrun/http';
import { Jobs } from '@openrun/messaging';
import { Payments, Refunds, type Payment, type RefundRequest, type Verdict } from '@openrun/payments';
import type { Traced } from '@openrun/telemetry';
import type { OrderBook } from '../order-book.js';
import { markPaid } from '../order-rules.js';
import type { OrderView } from '../order-view.js';
import { Orders } from '../orders.js';
import { checkOf, PaymentCheckJob } from './payment-check-job.js';

export interface SettlePayment extends Traced {
  attempt: Payment;
  /** Undefined if the gateway gave none, in which case a job takes over. */
  verdict: Verdict | undefined;
  by?: Caller | undefined;
}

export interface Standing {
  payment: Payment;
  order: OrderView;
  /** Whether this is the payment that paid the order. */
  kept: boolean;
}

/** Applies the gateway's verdicts. The request, a job and a webhook may each bring the same one: the first counts. */
@Injectable()
export class SettlePayments {
  private readonly group = this.transactions.group('settle payments', (tx, commands: SettlePayment[]) =>
    this.settleAll(tx, commands),
  );

  constructor(
    private readonly transactions: Transactions,
    private readonly orders: Orders,
    private readonly payments: Payments,
    private readonly refunds: Refunds,
    private readonly jobs: Jobs,
  ) {}

  settle(command: SettlePayment): Promise<Standing> {
    return this.group.submit(command);
  }

  private async settleAll(tx: Transaction, commands: SettlePayment[]): Promise<Standing[]> {
    const orderIds = commands.map(({ attempt }) => attempt.orderId);
    const [book, attempts] = await Promise.all([
      this.orders.lock(tx, orderIds),
      this.payments.ofOrders(tx, orderIds),
    ]);
    const changed = new Set<Payment>();
    const unwanted: RefundRequest[] = [];

    const payments = commands.map((command) => {
      const { attempt, verdict } = command;
      const payment = attempts.get(attempt.orderId)!.find(({ id }) => id === attempt.id)!;
      // Money that has moved outranks whatever was recorded before.
      const isNews =
        verdict?.status === 'approved'
          ? payment.status !== 'approved'
          : payment.status === 'unknown' && payment.round === attempt.round;
      if (!isNews) return payment;

      payment.overdueAt = null;
      changed.add(payment);
      if (verdict?.status === 'approved') unwanted.push(...approve(book, payment, verdict, command));
      else if (verdict) decline(book, payment, verdict, command);
      return payment;
    });

    await book.save();
    await this.payments.save(tx, [...changed]);
    await this.refunds.request(tx, unwanted);
    const unknown = [...changed].filter(({ status }) => status === 'unknown');
    await this.jobs.enqueue(tx, PaymentCheckJob, unknown.map(checkOf));

    const views = await this.orders.present(
      tx,
      orderIds.map((id) => book.get(id)!),
    );
    return payments.map((payment) => ({
      payment,
      order: views.get(payment.orderId)!,
      kept: book.get(payment.orderId)!.paymentId === payment.id,
    }));
  }
}

/** Returns the refund to make if the order cannot use the money: it has ended, is paid, or is owed something else. */
function approve(
  book: OrderBook,
  payment: Payment,
  { amount, currency }: Extract<Verdict, { status: 'approved' }>,
  { by, traceparent }: SettlePayment,
): RefundRequest[] {
  payment.status = 'approved';
  payment.amount = amount;
  payment.currency = currency;
  payment.decline = payment.gatewayCode = null;

  const { id: paymentId, orderId } = payment;
  const order = book.get(orderId)!;
  const step = { type: 'paid', by, detail: { paymentId, amount }, traceparent };
  if (currency === order.currency) book.change(order, step, () => markPaid(order, payment, new Date()));
  if (order.paymentId === paymentId) return [];
  book.note(orderId, { type: 'payment_returned', detail: step.detail });
  return [{ paymentId, orderId, customerId: order.customerId, amount, traceparent }];
}

function decline(
  book: OrderBook,
  payment: Payment,
  verdict: Extract<Verdict, { status: 'declined' }>,
  { by }: SettlePayment,
): void {
  payment.status = 'declined';
  payment.decline = verdict.decline;
  payment.gatewayCode = verdict.code;
  // An incomplete attempt can be repeated without limit, and so would fill the timeline.
  if (verdict.decline !== 'incomplete')
    book.note(payment.orderId, { type: 'payment_declined', by, detail: { paymentId: payment.id } });
}
