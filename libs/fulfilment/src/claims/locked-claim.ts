import { Shelf } from '@openrun/catalog';
import type { Transaction } from '@openrun/database';
import { Problem, type Caller } from '@openrun/http';
import type { OrderBook, Orders, OrderWithLines, Step, Units } from '@openrun/orders';
import { unitsOf } from '../items.js';
import { findClaim } from './claim-search.js';
import { nextSteps, takesReplacement, TRANSITIONS, type ClaimStep, type ClaimType } from './claim-status.js';
import { Claim, ClaimLine } from './claim.entities.js';

interface ClaimFacts {
  orderId: string;
  customerId: string;
  claimId: string;
  type: ClaimType;
  items: Units[];
}

/** A claim under its order's lock. A use case moves it; stock follows from comparing it before and after. */
export class LockedClaim {
  private readonly before: Claim;

  private constructor(
    readonly tx: Transaction,
    readonly book: OrderBook,
    readonly claim: Claim,
    readonly items: Units[],
    private readonly by: Caller,
  ) {
    this.before = { ...claim };
  }

  /** A customer finds only their own. */
  static async lock(tx: Transaction, orders: Orders, claimId: string, by: Caller): Promise<LockedClaim> {
    const { orderId } = await findClaim(tx, claimId, by.role === 'staff' ? undefined : by.id);
    const book = await orders.lock(tx, [orderId]);
    // It may have moved while this waited for the lock.
    const claim = await findClaim(tx, claimId);
    return new LockedClaim(tx, book, claim, unitsOf(await tx.find(ClaimLine, [claimId])), by);
  }

  get order(): OrderWithLines {
    return this.book.get(this.claim.orderId)!;
  }

  /** What every claim event says. */
  get facts(): ClaimFacts {
    const { id: claimId, orderId, customerId, type } = this.claim;
    return { orderId, customerId, claimId, type, items: this.items };
  }

  /** Whether the claim stands where this step leads. */
  isAfter(step: ClaimStep): boolean {
    return this.claim.status === TRANSITIONS[step].to[this.claim.type];
  }

  move(step: ClaimStep): void {
    const { claim } = this;
    const { to, phrase } = TRANSITIONS[step];
    if (!nextSteps(claim).includes(step)) {
      const again = this.isAfter(step) ? ' again with other details' : '';
      const detail = `The ${claim.type} is ${claim.status}, and it cannot ${phrase}${again}.`;
      throw new Problem(409, 'invalid_state', detail, { claimStatus: claim.status });
    }
    claim.status = to[claim.type]!;
    claim.updatedAt = new Date();
  }

  timelineStep(type: string, detail: object = {}): Step {
    return { type, by: this.by, detail: { claimId: this.claim.id, type: this.claim.type, ...detail } };
  }

  note(type: string, detail?: object): void {
    this.book.note(this.claim.orderId, this.timelineStep(type, detail));
  }

  /** Products come before the book, which may go on to the payment. */
  async save(): Promise<void> {
    await this.moveStock();
    await this.tx.upsert(
      Claim,
      [this.claim],
      ['status', 'rejectionReason', 'booking', 'restocked', 'refundAmount', 'updatedAt'],
    );
    await this.book.save();
  }

  private async moveStock(): Promise<void> {
    const { before, claim, items } = this;
    // Each is 1, 0 or -1 times the claimed units.
    const taken = Number(takesReplacement(claim)) - Number(takesReplacement(before));
    const restocked = Number(claim.restocked) - Number(before.restocked);
    if (taken === 0 && restocked === 0) return;

    const shelf = await Shelf.lock(
      this.tx,
      items.map(({ productId }) => productId),
    );
    for (const { productId, quantity } of items) {
      const { name, stock } = shelf.products.get(productId)!;
      if (taken * quantity > stock) {
        const detail = `The exchange is ${before.status}, and needs ${quantity} of "${name}" with only ${stock} in stock.`;
        throw new Problem(409, 'out_of_stock', detail, {
          claimStatus: before.status,
          productId,
          available: stock,
        });
      }
      shelf.move(productId, -taken * quantity, { kind: 'exchange', reference: claim.id });
      shelf.move(productId, restocked * quantity, { kind: 'return', reference: claim.id });
    }
    await shelf.save();
  }
}
