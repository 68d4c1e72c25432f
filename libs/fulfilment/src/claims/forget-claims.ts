import { Injectable } from '@nestjs/common';
import { BeforeCommit, type EventOf, type Transaction } from '@openrun/database';
import { CustomerErased, Problem } from '@openrun/http';
import { Orders } from '@openrun/orders';
import { OPEN } from './claim-status.js';

@Injectable()
export class ForgetClaims {
  constructor(private readonly orders: Orders) {}

  /** Units and amounts stay, so the books still balance. Orders clear the reasons in their own timeline. */
  @BeforeCommit(CustomerErased)
  async forget(tx: Transaction, events: EventOf<typeof CustomerErased>[]): Promise<void> {
    const customerIds = events.map(({ data }) => data.customerId);
    // A claim that is being requested holds its order's lock, so once these are held it cannot be overlooked.
    const owned = await tx.query<{ id: string }>('SELECT id FROM orders WHERE customer_id IN (?)', [
      customerIds,
    ]);
    await this.orders.lock(
      tx,
      owned.map(({ id }) => id),
    );

    const [open] = await tx.query<{ id: string }>(
      'SELECT id FROM claims FORCE INDEX (by_customer) WHERE customer_id IN (?) AND status IN (?) LIMIT 1',
      [customerIds, OPEN],
    );
    if (open) {
      const detail = 'A return or an exchange is still open. Erase the customer once it has ended.';
      throw new Problem(409, 'claims_open', detail, { claimId: open.id });
    }
    await tx.execute(
      'UPDATE claims FORCE INDEX (by_customer) SET reason = NULL, rejection_reason = NULL, pickup = NULL WHERE customer_id IN (?)',
      [customerIds],
    );
  }
}
