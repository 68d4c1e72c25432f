export interface LineRecord {
  productId: string;
  quantity: number;
  /** After the discount. */
  value: number;
  cancelled: number;
  shipped: number;
  returned: number;
}

/** What a client knows of its order from the answers that it got, and the money that it works out from them. */
export class OrderRecord {
  readonly id: string;
  readonly customerId: string;
  readonly couponId: string | null;
  readonly total: number;
  readonly lines: LineRecord[];
  /** As it will be in the end: an order that nobody pays or cancels expires. */
  status = 'expired';
  paid = false;
  /** The key that the gateway charged, even if the order had ended by then. */
  chargedKey?: string;
  readonly refunds: number[] = [];
  claimType?: 'return' | 'exchange';
  /** The event type of each acknowledged cancel, shipment, delivery and step of a claim. */
  readonly steps: string[] = [];

  constructor(placed: any) {
    this.id = placed.id;
    this.customerId = placed.customerId;
    this.couponId = placed.couponId;
    this.total = placed.total;
    this.lines = placed.items.map(({ productId, quantity, unitPrice, discount }) => ({
      productId,
      quantity,
      value: unitPrice * quantity - discount,
      cancelled: 0,
      shipped: 0,
      returned: 0,
    }));
  }

  get ended() {
    return this.status === 'expired' || this.status === 'cancelled';
  }

  /** The type of every event that must have followed the placement, as often as it must have. */
  get events() {
    return [
      ...this.steps,
      ...this.refunds.map(() => 'refund.succeeded'),
      ...(this.paid ? ['order.paid'] : []),
      ...(this.status === 'expired' ? ['order.expired'] : []),
    ];
  }

  /** Units that are off the shelf for good. Every return is restocked. */
  keptOf(line: LineRecord) {
    return this.ended ? 0 : line.quantity - line.cancelled - line.returned;
  }

  /** Records the refund that is due after units were cancelled or returned, or money came too late. */
  refundWhatIsDue() {
    if (!this.chargedKey) return;
    const gone = this.lines.map((line) =>
      Math.floor((line.value * (line.quantity - this.keptOf(line))) / line.quantity),
    );
    const due = sum(gone) - sum(this.refunds);
    if (due > 0) this.refunds.push(due);
  }
}

export function sum(numbers: number[]) {
  return numbers.reduce((total, number) => total + number, 0);
}
