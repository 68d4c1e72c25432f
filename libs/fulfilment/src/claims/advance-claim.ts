import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { newId, Transactions } from '@openrun/database';
import { Problem, type Caller } from '@openrun/http';
import { Orders, returnUnits } from '@openrun/orders';
import {
  ClaimApproved,
  ClaimCompleted,
  ClaimPickupBooked,
  ClaimReceived,
  ClaimRejected,
  ClaimWithdrawn,
} from '../fulfilment.events.js';
import { Dispatch } from '../shipments/dispatch.js';
import type { Tracking } from '../shipments/shipments.schemas.js';
import { presentClaims, replacementsOf } from './claim-view.js';
import type { ClaimView, NewBooking, Receipt, Rejection } from './claims.schemas.js';
import { LockedClaim } from './locked-claim.js';

/** The steps of a claim. Each first asks whether it is a repeat, and if so leaves the claim as it is. */
@Injectable()
export class AdvanceClaim {
  constructor(
    private readonly transactions: Transactions,
    private readonly orders: Orders,
  ) {}

  approve(claimId: string, by: Caller): Promise<ClaimView> {
    return this.advance(claimId, by, (locked) => {
      if (locked.isAfter('approve')) return;
      locked.move('approve');
      locked.note('claim_approved');
      locked.tx.publish(ClaimApproved, locked.facts);
    });
  }

  /** Other details replace the booking, since carriers miss days. */
  bookPickup(
    claimId: string,
    { carrier, trackingNumber = null, date = null }: NewBooking,
    by: Caller,
  ): Promise<ClaimView> {
    const booking = { carrier, trackingNumber, date };
    return this.advance(claimId, by, (locked) => {
      if (locked.isAfter('book-pickup') && isDeepStrictEqual(locked.claim.booking, booking)) return;
      locked.move('book-pickup');
      locked.claim.booking = booking;
      locked.note('claim_pickup_booked', booking);
      locked.tx.publish(ClaimPickupBooked, { ...locked.facts, ...booking });
    });
  }

  reject(claimId: string, { reason }: Rejection, by: Caller): Promise<ClaimView> {
    return this.advance(claimId, by, (locked) => {
      if (locked.isAfter('reject')) return;
      locked.move('reject');
      locked.claim.rejectionReason = reason ?? null;
      locked.note('claim_rejected', { reason });
      locked.tx.publish(ClaimRejected, locked.facts);
    });
  }

  withdraw(claimId: string, by: Caller): Promise<ClaimView> {
    return this.advance(claimId, by, (locked) => {
      if (locked.isAfter('withdraw')) return;
      locked.move('withdraw');
      locked.note('claim_withdrawn');
      locked.tx.publish(ClaimWithdrawn, locked.facts);
    });
  }

  receive(claimId: string, { restock: restocked }: Receipt, by: Caller): Promise<ClaimView> {
    return this.advance(claimId, by, (locked) => {
      if (locked.isAfter('receive') && locked.claim.restocked === restocked) return;
      locked.move('receive');
      locked.claim.restocked = restocked;
      locked.note('claim_received', { restocked });
      locked.tx.publish(ClaimReceived, { ...locked.facts, restocked });
      if (locked.claim.type === 'return') refund(locked);
    });
  }

  shipReplacement(claimId: string, tracking: Tracking, by: Caller): Promise<ClaimView> {
    return this.advance(claimId, by, async (locked) => {
      const [sent] = await replacementsOf(locked.tx, [locked.claim]);
      if (sent?.carrier === tracking.carrier && sent.trackingNumber === tracking.trackingNumber) return;
      locked.move('ship-replacement');

      const parcel = { ...tracking, shipmentId: newId(), claimId, items: locked.items };
      const dispatch = new Dispatch(locked.tx);
      dispatch.send(locked.order, parcel);
      await dispatch.save();
      locked.note('replacement_shipped', parcel);
      locked.note('claim_completed');
      announceCompletion(locked);
    });
  }

  private advance(
    claimId: string,
    by: Caller,
    step: (locked: LockedClaim) => void | Promise<void>,
  ): Promise<ClaimView> {
    return this.transactions.run(async (tx) => {
      const locked = await LockedClaim.lock(tx, this.orders, claimId, by);
      await step(locked);
      await locked.save();
      return (await presentClaims(tx, [locked.claim]))[0]!;
    });
  }
}

/** The book works out the units' share and requests it. The claim only records how much that was. */
function refund(locked: LockedClaim): void {
  const { book, order, claim, items } = locked;
  const refundedBefore = order.refundAmount;
  const returned = book.change(order, locked.timelineStep('claim_completed'), () =>
    returnUnits(order, items, claim.updatedAt),
  );
  if (returned instanceof Problem) throw returned;
  claim.refundAmount = order.refundAmount - refundedBefore;
  announceCompletion(locked);
}

function announceCompletion({ tx, facts, order, claim }: LockedClaim): void {
  tx.publish(ClaimCompleted, { ...facts, currency: order.currency, refundAmount: claim.refundAmount });
}
