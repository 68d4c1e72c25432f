import { Injectable } from '@nestjs/common';
import { Database } from '@openrun/database';
import { Problem, type Caller } from '@openrun/http';
import { Gateways, type Payment } from '@openrun/payments';
import { log } from '@openrun/telemetry';
import type { OrderView } from '../order-view.js';
import { Orders } from '../orders.js';
import { SettlePayments, type Standing } from './settle-payments.js';
import { StartPayments, type Started, type StartPayment } from './start-payments.js';

export interface Paying {
  order: OrderView;
  /** False while the gateway has not said whether it charged. */
  known: boolean;
}

/** Record the attempt, call the gateway with no connection held, then record its verdict. */
@Injectable()
export class PayOrders {
  /** Lets a double click share the first click's answer. It is the order's lock that prevents a second charge. */
  private readonly underWay = new Map<string, Promise<Paying>>();

  constructor(
    private readonly database: Database,
    private readonly orders: Orders,
    private readonly gateways: Gateways,
    private readonly starting: StartPayments,
    private readonly settling: SettlePayments,
  ) {}

  pay(orderId: string, paymentKey: string, customerId: string): Promise<Paying> {
    const request = JSON.stringify([orderId, paymentKey, customerId]);
    let answer = this.underWay.get(request);
    if (!answer) {
      const command = { orderId, gateway: this.gateways.current, paymentKey, customerId };
      answer = this.attempt(command, { id: customerId, role: 'customer' })
        .then(toAnswer)
        .finally(() => this.underWay.delete(request));
      this.underWay.set(request, answer);
    }
    return answer;
  }

  async attempt(command: StartPayment, by?: Caller): Promise<Standing> {
    const { payment: attempt, fresh } = await this.start(command);
    if (!fresh) return this.standingOf(attempt);

    const verdict = await this.gateways
      .call(attempt.gateway, (gateway, signal) => gateway.confirm(attempt, signal))
      .catch((error: unknown) => {
        log.warn({ err: error, paymentId: attempt.id }, 'The outcome of a payment is unknown');
        return undefined;
      });
    return this.settling.settle({ attempt, verdict, by });
  }

  private async start(command: StartPayment): Promise<Started> {
    try {
      return await this.starting.start(command);
    } catch (error) {
      if (error instanceof Problem && error.code === 'invalid_state') await this.release(command);
      throw error;
    }
  }

  /** A courtesy: a hold that stays on the card lapses by itself. */
  private async release(command: StartPayment): Promise<void> {
    await this.gateways
      .call(command.gateway, async (gateway, signal) => gateway.release?.(command, signal))
      .catch((error: unknown) =>
        log.warn({ err: error, orderId: command.orderId }, 'Could not release a hold'),
      );
  }

  private async standingOf(payment: Payment): Promise<Standing> {
    const order = (await this.orders.find(this.database, [payment.orderId])).get(payment.orderId)!;
    const views = await this.orders.present(this.database, [order]);
    return { payment, order: views.get(order.id)!, kept: order.paymentId === payment.id };
  }
}

function toAnswer({ payment, order, kept }: Standing): Paying {
  if (kept || payment.status === 'unknown') return { order, known: kept };

  const { status: orderStatus } = order;
  if (payment.status === 'approved') {
    const detail = `The order is ${orderStatus}, and could not take this payment. It is being refunded in full.`;
    throw new Problem(409, 'payment_refunded', detail, { orderStatus });
  }
  const extra = { orderStatus, gatewayCode: payment.gatewayCode };
  if (payment.decline === 'mismatch') {
    const detail = `The order is ${orderStatus}, and this paymentKey is for another order, amount or currency. Start a new payment.`;
    throw new Problem(409, 'payment_mismatch', detail, extra);
  }
  throw new Problem(402, 'payment_declined', 'The payment was not approved, and nothing was charged.', extra);
}
