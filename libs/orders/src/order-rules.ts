import { Problem } from '@openrun/http';
import { amountDue } from './money.js';
import type { OrderLine, OrderStatus, OrderWithLines } from './order.entities.js';

// Every change to an order is one of these functions. Each changes the order in memory, or returns a refusal
// and leaves it untouched. `OrderBook` works out what follows: stock, coupon, refund and events.

export interface Units {
  productId: string;
  quantity: number;
}

interface Move {
  verb: string;
  from: OrderStatus[];
  counter: 'cancelledQuantity' | 'shippedQuantity' | 'deliveredQuantity' | 'returnedQuantity';
  available(line: OrderLine): number;
}

const unshipped = (line: OrderLine): number => line.quantity - line.cancelledQuantity - line.shippedQuantity;

const MOVES = {
  cancel: {
    verb: 'cancelled',
    from: ['pending_payment', 'paid', 'shipped'],
    counter: 'cancelledQuantity',
    available: unshipped,
  },
  ship: { verb: 'shipped', from: ['paid', 'shipped'], counter: 'shippedQuantity', available: unshipped },
  deliver: {
    verb: 'delivered',
    from: ['shipped'],
    counter: 'deliveredQuantity',
    available: (line) => line.shippedQuantity - line.deliveredQuantity,
  },
  return: {
    verb: 'returned',
    from: ['shipped', 'delivered'],
    counter: 'returnedQuantity',
    available: (line) => line.deliveredQuantity - line.returnedQuantity,
  },
} satisfies Record<string, Move>;

/** Without `units`, all that can be. Each resolves to the units that it moved. */
type UnitRule = (order: OrderWithLines, units: Units[] | undefined, now: Date) => Units[] | Problem;

export const cancelUnits: UnitRule = (order, units, now) => moveUnits(order, MOVES.cancel, units, now);
export const shipUnits: UnitRule = (order, units, now) => moveUnits(order, MOVES.ship, units, now);
export const deliverUnits: UnitRule = (order, units, now) => moveUnits(order, MOVES.deliver, units, now);
export const returnUnits: UnitRule = (order, units, now) => moveUnits(order, MOVES.return, units, now);

export function expire(order: OrderWithLines, now: Date): Units[] | Problem {
  if (order.status !== 'pending_payment') return invalidState(order, 'it cannot expire');
  const units = cancelUnits(order, undefined, now);
  order.status = 'expired';
  return units;
}

/** The payment may be for more than is due, if units were cancelled while it was on its way. */
export function markPaid(
  order: OrderWithLines,
  payment: { id: string; amount: number },
  now: Date,
): undefined | Problem {
  if (order.status !== 'pending_payment') return invalidState(order, 'it cannot be paid');
  if (payment.amount < amountDue(order)) {
    return new Problem(
      409,
      'amount_mismatch',
      `The payment is for ${payment.amount}, and ${amountDue(order)} is due.`,
    );
  }
  order.paymentId = payment.id;
  order.paidAmount = payment.amount;
  order.paidAt = now;
  restate(order, now);
  return undefined;
}

export function invalidState({ status }: OrderWithLines, consequence: string): Problem {
  return new Problem(409, 'invalid_state', `The order is ${status}, and ${consequence}.`, {
    orderStatus: status,
  });
}

/** The status follows from the counts and the payment. An order that costs nothing needs no gateway. */
export function restate(order: OrderWithLines, now: Date): void {
  const { lines } = order;
  if (lines.every((line) => line.cancelledQuantity === line.quantity)) order.status = 'cancelled';
  else if (!order.paidAt && amountDue(order) > 0) return;
  else {
    order.paidAt ??= now;
    if (lines.every((line) => line.shippedQuantity === 0)) order.status = 'paid';
    else if (lines.every((line) => line.cancelledQuantity + line.deliveredQuantity === line.quantity))
      order.status = 'delivered';
    else order.status = 'shipped';
  }
  order.holdSlot = null;
  order.expiresAt = null;
}

function moveUnits(
  order: OrderWithLines,
  move: Move,
  requested: Units[] | undefined,
  now: Date,
): Units[] | Problem {
  const units =
    requested ??
    order.lines
      .map((line) => ({ productId: line.productId, quantity: move.available(line) }))
      .filter(({ quantity }) => quantity > 0);
  if (!move.from.includes(order.status) || units.length === 0)
    return invalidState(order, `nothing in it can be ${move.verb}`);

  const lines = new Map(order.lines.map((line) => [line.productId, line]));
  for (const { productId, quantity } of units) {
    const line = lines.get(productId);
    const available = line ? move.available(line) : 0;
    if (quantity > available) {
      const detail = line
        ? `only ${available} of "${line.name}" can be ${move.verb}`
        : `it does not hold product ${productId}`;
      return new Problem(409, 'quantity_unavailable', `The order is ${order.status}, and ${detail}.`, {
        orderStatus: order.status,
        productId,
        available,
      });
    }
  }
  for (const { productId, quantity } of units) lines.get(productId)![move.counter] += quantity;
  restate(order, now);
  return units;
}
