import { Shelf, type MovementCause } from '@openrun/catalog';
import type { Coupons } from '@openrun/coupons';
import { newId, type Transaction } from '@openrun/database';
import { Problem, type Caller } from '@openrun/http';
import type { Refunds } from '@openrun/payments';
import type { Traced } from '@openrun/telemetry';
import { announceChange } from './announce.js';
import { amountDue } from './money.js';
import { Order, OrderLine, TimelineEntry, type OrderWithLines } from './order.entities.js';

/** A line for the order's timeline, which its customer can read. */
export interface Step extends Traced {
  type: string;
  /** Nobody, when the shop itself acts. */
  by?: Caller | undefined;
  detail?: Record<string, unknown>;
}

type RefundRequest = Parameters<Refunds['request']>[1][number];

/**
 * Locked orders, and the only way to change them. A use case applies a rule; the book compares the order before
 * and after, and derives the rest: stock and coupon to give back, money to refund, events, and the timeline.
 */
export class OrderBook {
  private readonly changedOrders = new Set<OrderWithLines>();
  private readonly changedLines = new Set<OrderLine>();
  private readonly freedStock: { productId: string; quantity: number; cause: MovementCause }[] = [];
  private readonly freedCoupons: string[] = [];
  private readonly refundRequests: RefundRequest[] = [];
  private readonly timeline: TimelineEntry[] = [];

  constructor(
    private readonly tx: Transaction,
    private readonly orders: ReadonlyMap<string, OrderWithLines>,
    private readonly coupons: Coupons,
    private readonly refunds: Refunds,
  ) {}

  /** With `customerId`, another customer's order is not found. */
  get(orderId: string, customerId?: string): OrderWithLines | undefined {
    const order = this.orders.get(orderId);
    return customerId === undefined || order?.customerId === customerId ? order : undefined;
  }

  /** Runs one of the order rules. If it refuses, nothing is recorded. */
  change<Result>(order: OrderWithLines, step: Step, rule: () => Result): Result {
    const before = { ...order, lines: order.lines.map((line) => ({ ...line })) };
    const result = rule();
    if (result instanceof Problem) return result;

    this.changedOrders.add(order);
    this.noteLines(before, order);
    if (order.couponId && (order.status === 'cancelled' || order.status === 'expired'))
      this.freedCoupons.push(order.couponId);
    const refundAmount = this.refundExcess(order, step);
    announceChange(this.tx, before, order, step);

    const derived = {
      ...(Array.isArray(result) && { items: result }),
      ...(refundAmount > 0 && { refundAmount }),
    };
    this.note(order.id, { ...step, detail: { ...derived, ...step.detail } });
    return result;
  }

  /** Adds to the timeline a step that leaves the order itself as it is. */
  note(orderId: string, step: Step): void {
    this.timeline.push(toTimelineEntry(orderId, step));
  }

  /** Call once. Rows are locked in one order everywhere: orders, products, coupons, payments. */
  async save(): Promise<void> {
    const { tx } = this;
    await tx.upsert(
      Order,
      [...this.changedOrders],
      ['status', 'holdSlot', 'expiresAt', 'paymentId', 'paidAmount', 'refundAmount', 'paidAt'],
    );
    await tx.upsert(
      OrderLine,
      [...this.changedLines],
      ['cancelledQuantity', 'shippedQuantity', 'deliveredQuantity', 'returnedQuantity'],
    );
    await tx.insert(TimelineEntry, this.timeline);

    const shelf = await Shelf.lock(
      tx,
      this.freedStock.map(({ productId }) => productId),
    );
    for (const { productId, quantity, cause } of this.freedStock) shelf.move(productId, quantity, cause);
    await shelf.save();
    await this.coupons.restore(tx, this.freedCoupons);
    await this.refunds.request(tx, this.refundRequests);
  }

  private noteLines(before: OrderWithLines, order: OrderWithLines): void {
    const cause: MovementCause = {
      kind: order.status === 'expired' ? 'expiry' : 'cancel',
      reference: order.id,
    };
    for (const [index, line] of order.lines.entries()) {
      const was = before.lines[index]!;
      if (unitsMoved(line) !== unitsMoved(was)) this.changedLines.add(line);
      const quantity = line.cancelledQuantity - was.cancelledQuantity;
      if (quantity > 0) this.freedStock.push({ productId: line.productId, quantity, cause });
    }
  }

  private refundExcess(order: OrderWithLines, { traceparent }: Traced): number {
    const { id: orderId, customerId, paymentId } = order;
    const amount = order.paidAmount - order.refundAmount - amountDue(order);
    if (!paymentId || amount === 0) return 0;
    order.refundAmount += amount;
    this.refundRequests.push({ paymentId, orderId, customerId, amount, traceparent });
    return amount;
  }
}

export function toTimelineEntry(orderId: string, { type, by, detail = {} }: Step): TimelineEntry {
  const staffId = by?.role === 'staff' ? by.id : null;
  return { orderId, id: newId(), type, actor: by?.role ?? 'system', staffId, detail, at: new Date() };
}

/** The counts only ever grow, so their sum changes whenever one does. */
function unitsMoved(line: OrderLine): number {
  return line.cancelledQuantity + line.shippedQuantity + line.deliveredQuantity + line.returnedQuantity;
}
