import type { OrderLine, OrderWithLines } from './order.entities.js';

/** Rounds down. The product may pass 2^53 although the result cannot. */
function shareOf(amount: number, part: number, whole: number): number {
  if (part === 0) return 0;
  return part === whole ? amount : Number((BigInt(amount) * BigInt(part)) / BigInt(whole));
}

/**
 * Shares `discount` out in proportion to `amounts`. Rounding the running total, rather than each share, makes
 * the shares add up exactly and keeps each within a minor unit of its due.
 */
export function allocateDiscount(discount: number, amounts: number[]): number[] {
  const whole = amounts.reduce((sum, amount) => sum + amount, 0);
  let covered = 0;
  let allocated = 0;
  return amounts.map((amount) => {
    covered += amount;
    const share = shareOf(discount, covered, whole) - allocated;
    allocated += share;
    return share;
  });
}

/** What the units that the customer still has or awaits cost them. It depends on their number alone. */
export function keptValue({
  unitPrice,
  quantity,
  discount,
  cancelledQuantity,
  returnedQuantity,
}: OrderLine): number {
  const value = unitPrice * quantity - discount;
  return value - shareOf(value, cancelledQuantity + returnedQuantity, quantity);
}

/**
 * What the order costs as it stands. A refund is whatever has been paid beyond this, so refunds in any order and
 * any split add up exactly. The shipping fee falls away only if every unit is cancelled, since then nothing ships.
 */
export function amountDue({ lines, shippingFee }: OrderWithLines): number {
  if (lines.every((line) => line.cancelledQuantity === line.quantity)) return 0;
  return lines.reduce((sum, line) => sum + keptValue(line), shippingFee);
}
