import { Injectable } from '@nestjs/common';
import { Database, Unavailable } from '@openrun/database';
import { Problem } from '@openrun/http';
import { Payments, type Payment, type PaymentNews } from '@openrun/payments';
import { CheckPayments } from './check-payments.js';
import { PayOrders } from './pay-orders.js';

/** A webhook never settles anything by its own word. It takes the buyer's or the job's path, sooner than they would. */
@Injectable()
export class HearGateways {
  constructor(
    private readonly database: Database,
    private readonly payments: Payments,
    private readonly paying: PayOrders,
    private readonly checking: CheckPayments,
  ) {}

  /** Throws if the gateway should send the webhook again. */
  async hear(news: PaymentNews): Promise<void> {
    const attempt = news.type === 'changed' ? await this.find(news) : await this.payFor(news);
    // Toss Payments has no other way to report a charge that was given up for declined.
    const inDoubt =
      attempt?.status === 'unknown' || (news.type === 'changed' && attempt?.decline === 'refused');
    if (!inDoubt) return;
    await this.checking.check(attempt).catch((cause: unknown) => {
      throw new Unavailable('The outcome of the payment is not known yet.', { cause });
    });
  }

  private async find({ orderId, gateway, paymentKey }: PaymentNews): Promise<Payment | undefined> {
    const attempts = (await this.payments.ofOrders(this.database, [orderId])).get(orderId);
    return attempts?.find((attempt) => attempt.gateway === gateway && attempt.paymentKey === paymentKey);
  }

  /** Finishes the payment of a buyer whose browser never came back. */
  private async payFor({ type, ...key }: PaymentNews): Promise<Payment | undefined> {
    try {
      return (await this.paying.attempt({ ...key, charged: type === 'charged' })).payment;
    } catch (error) {
      if (error instanceof Problem && error.code !== 'payment_in_progress') return undefined;
      throw error;
    }
  }
}
