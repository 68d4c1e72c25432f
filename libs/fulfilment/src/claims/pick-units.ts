import { Problem } from '@openrun/http';
import { invalidState, type OrderWithLines, type Units } from '@openrun/orders';
import { countOf } from '../items.js';

/** Units of one product that one parcel delivered, and that no claim has taken. */
export interface Lot extends Units {
  shipmentId: string;
  closesAt: Date;
}

/** Takes from the lots that close first, which leaves the customer the most time for the rest. */
export function pickUnits(order: OrderWithLines, lots: Lot[], wanted: Units[], now: Date): Lot[] | Problem {
  if (order.lines.every((line) => line.deliveredQuantity === 0))
    return invalidState(order, 'nothing in it has been delivered');

  const picked: Lot[] = [];
  for (const { productId, quantity } of wanted) {
    const held = lots.filter((lot) => lot.productId === productId);
    const open = held.filter((lot) => lot.closesAt > now).sort((a, b) => +a.closesAt - +b.closesAt);
    if (quantity > countOf(open)) return refuse(order, productId, countOf(open), quantity <= countOf(held));

    let missing = quantity;
    for (const lot of open) {
      const taken = Math.min(missing, lot.quantity);
      if (taken > 0) picked.push({ ...lot, quantity: taken });
      missing -= taken;
    }
  }
  return picked;
}

function refuse(order: OrderWithLines, productId: string, available: number, tooLate: boolean): Problem {
  const line = order.lines.find((candidate) => candidate.productId === productId);
  const cause = tooLate
    ? 'The claim window has closed for the rest'
    : 'Units must be delivered, and not in another claim';
  const detail = line
    ? `only ${available} of "${line.name}" can be claimed. ${cause}`
    : `it does not hold product ${productId}`;
  return new Problem(
    409,
    tooLate ? 'claim_window_closed' : 'quantity_unavailable',
    `The order is ${order.status}, and ${detail}.`,
    {
      orderStatus: order.status,
      productId,
      available,
    },
  );
}
