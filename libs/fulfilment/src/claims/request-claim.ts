import { Injectable } from '@nestjs/common';
import { newId, Transactions, type Transaction } from '@openrun/database';
import {
  IdempotencyKeys,
  invalidRequest,
  notFound,
  Problem,
  type Caller,
  type IdempotentRequest,
} from '@openrun/http';
import { Orders, type OrderBook, type OrderWithLines } from '@openrun/orders';
import { ShopSettings } from '@openrun/settings';
import { ClaimRequested } from '../fulfilment.events.js';
import { ClaimSearch, findClaim } from './claim-search.js';
import { DROPPED } from './claim-status.js';
import { presentClaims } from './claim-view.js';
import { Claim, ClaimLine, type Pickup } from './claim.entities.js';
import type { ClaimView, NewClaim } from './claims.schemas.js';
import { pickUnits } from './pick-units.js';

/** Without a limit, claiming and withdrawing in a loop would grow one order's timeline without end. */
const MAX_DROPPED_CLAIMS = 50;

@Injectable()
export class RequestClaim {
  constructor(
    private readonly transactions: Transactions,
    private readonly orders: Orders,
    private readonly search: ClaimSearch,
    private readonly shop: ShopSettings,
  ) {}

  request(orderId: string, fields: NewClaim, by: Caller, request: IdempotentRequest): Promise<ClaimView> {
    return this.transactions.run(async (tx) => {
      const book = await this.orders.lock(tx, [orderId]);
      const order = book.get(orderId, by.id);
      if (!order) throw notFound('order');
      const claimId = await IdempotencyKeys.once(tx, request, () => this.open(tx, book, order, fields, by));
      return (await presentClaims(tx, [await findClaim(tx, claimId)]))[0]!;
    });
  }

  private async open(
    tx: Transaction,
    book: OrderBook,
    order: OrderWithLines,
    fields: NewClaim,
    by: Caller,
  ): Promise<string> {
    const { id: orderId, customerId } = order;
    const { type, items, reason } = fields;
    const now = new Date();
    const pickup = this.pickupFor(order, fields, now);
    const lots = pickUnits(order, await this.search.lotsOf(tx, orderId), items, now);
    if (lots instanceof Problem) throw lots;
    await assertWithinLimit(tx, orderId);

    const claimId = newId();
    await tx.insert(Claim, [
      {
        id: claimId,
        orderId,
        customerId,
        type,
        status: 'requested',
        reason,
        rejectionReason: null,
        pickup,
        booking: null,
        restocked: null,
        refundAmount: 0,
        createdAt: now,
        updatedAt: now,
      },
    ]);
    await tx.insert(
      ClaimLine,
      lots.map((lot) => ({ ...lot, claimId })),
    );
    book.note(orderId, { type: 'claim_requested', by, detail: { claimId, type, items, reason } });
    await book.save();
    tx.publish(ClaimRequested, {
      orderId,
      customerId,
      claimId,
      type,
      items,
      pickupRequested: pickup !== null,
    });
    return claimId;
  }

  private pickupFor(order: OrderWithLines, { pickup }: NewClaim, now: Date): Pickup | null {
    if (!pickup) return null;
    const { address, preferredDate = null } = pickup === true ? {} : pickup;
    // Swedish dates are written as in ISO 8601.
    const today = now.toLocaleDateString('sv', { timeZone: this.shop.SHOP_TIME_ZONE });
    if (preferredDate && preferredDate < today)
      throw invalidRequest({ field: 'pickup.preferredDate', message: `must be ${today} or later` });
    return { address: address ?? order.shippingAddress, preferredDate };
  }
}

async function assertWithinLimit(tx: Transaction, orderId: string): Promise<void> {
  const dropped = await tx.query(
    'SELECT 1 FROM claims FORCE INDEX (by_order) WHERE order_id = ? AND status IN (?) LIMIT ?',
    [orderId, DROPPED, MAX_DROPPED_CLAIMS],
  );
  if (dropped.length < MAX_DROPPED_CLAIMS) return;
  const detail = `${MAX_DROPPED_CLAIMS} claims on this order were withdrawn or rejected, so it takes no more. Contact the shop.`;
  throw new Problem(409, 'too_many_claims', detail);
}
