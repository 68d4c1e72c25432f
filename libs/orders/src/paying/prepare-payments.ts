import { Injectable } from '@nestjs/common';
import { Database, Unavailable } from '@openrun/database';
import { notFound, Problem } from '@openrun/http';
import { Gateways, Payments } from '@openrun/payments';
import { log } from '@openrun/telemetry';
import { amountDue } from '../money.js';
import type { OrderWithLines } from '../order.entities.js';
import { Orders } from '../orders.js';
import type { PaymentSession } from './paying.schemas.js';
import { StartPayments } from './start-payments.js';

/** Leaves room for the suffix within the 100 characters that Toss Payments allows. */
const NAME_LENGTH = 90;

/** Gives a browser what the gateway's widget needs. Nothing is recorded, since no money moves until it is confirmed. */
@Injectable()
export class PreparePayments {
  constructor(
    private readonly database: Database,
    private readonly orders: Orders,
    private readonly payments: Payments,
    private readonly gateways: Gateways,
    private readonly starting: StartPayments,
  ) {}

  async prepare(orderId: string, customerId: string): Promise<PaymentSession> {
    const order = (await this.orders.find(this.database, [orderId])).get(orderId);
    if (order?.customerId !== customerId) throw notFound('order');
    const attempts = await this.payments.ofOrders(this.database, [orderId]);
    const obstacle = this.starting.obstacle(order, attempts.get(orderId) ?? []);
    if (obstacle) throw obstacle;

    const bill = { orderId, orderName: nameOf(order), amount: amountDue(order), currency: order.currency };
    const { current } = this.gateways;
    try {
      const keys = await this.gateways.call(current, (gateway, signal) => gateway.prepare(bill, signal));
      return { gateway: current, ...bill, ...keys };
    } catch (error) {
      if (error instanceof Problem) throw error;
      log.warn({ err: error, orderId }, 'The gateway could not prepare a payment');
      throw new Unavailable('The payment gateway cannot be reached.');
    }
  }
}

function nameOf({ lines }: OrderWithLines): string {
  const [first, ...rest] = lines.filter((line) => line.cancelledQuantity < line.quantity);
  const name = first!.name.slice(0, NAME_LENGTH).toWellFormed();
  return rest.length === 0 ? name : `${name} +${rest.length}`;
}
