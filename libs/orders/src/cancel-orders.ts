import { Injectable } from '@nestjs/common';
import { Transactions, type Outcome, type Transaction } from '@openrun/database';
import { IdempotencyKeys, notFound, Problem, type Caller, type IdempotentRequest } from '@openrun/http';
import type { Traced } from '@openrun/telemetry';
import { cancelUnits } from './order-rules.js';
import type { OrderView } from './order-view.js';
import type { OrderWithLines } from './order.entities.js';
import { Orders } from './orders.js';
import type { Cancellation } from './orders.schemas.js';

export interface CancelOrder extends Cancellation, Traced {
  orderId: string;
  /** Whose order it must be. Staff may cancel anyone's. */
  customerId?: string;
  by: Caller;
  request: IdempotentRequest;
}

export const CANCEL_REFUSALS = {
  409: ['invalid_state', 'quantity_unavailable'],
  422: ['idempotency_key_reused'],
};

/** Stock and coupon return in the same transaction. The refund is a job, so no answer waits for the gateway. */
@Injectable()
export class CancelOrders {
  private readonly group = this.transactions.group('cancel orders', (tx, commands: CancelOrder[]) =>
    this.cancelAll(tx, commands),
  );

  constructor(
    private readonly transactions: Transactions,
    private readonly orders: Orders,
  ) {}

  cancel(command: CancelOrder): Promise<OrderView> {
    return this.group.submit(command);
  }

  private async cancelAll(tx: Transaction, commands: CancelOrder[]): Promise<Outcome<OrderView>[]> {
    const [book, keys] = await Promise.all([
      this.orders.lock(
        tx,
        commands.map(({ orderId }) => orderId),
      ),
      IdempotencyKeys.load(
        tx,
        commands.map(({ request }) => request),
      ),
    ]);
    const now = new Date();

    const outcomes = commands.map(
      ({ orderId, customerId, items, reason, by, request, traceparent }): OrderWithLines | Problem => {
        const order = book.get(orderId, customerId);
        if (!order) return notFound('order');
        const earlier = keys.recall(request);
        if (earlier !== undefined) return earlier instanceof Problem ? earlier : order;

        const step = { type: 'cancelled', by, detail: { reason }, traceparent };
        const cancelled = book.change(order, step, () => cancelUnits(order, items, now));
        if (cancelled instanceof Problem) return cancelled;
        keys.remember(request, orderId);
        return order;
      },
    );

    await keys.save();
    await book.save();
    const views = await this.orders.present(
      tx,
      outcomes.flatMap((outcome) => (outcome instanceof Problem ? [] : outcome)),
    );
    return outcomes.map((outcome) => (outcome instanceof Problem ? outcome : views.get(outcome.id)!));
  }
}
