import { Injectable } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { Database, Routines, Transactions } from '@openrun/database';
import { Quiet } from '@openrun/messaging';
import { expire } from './order-rules.js';
import { Orders } from './orders.js';

const BATCH = 200;

/** Ends unpaid orders whose hold has run out. Any number of instances may sweep: the order's lock picks one. */
@Injectable()
export class ExpireOrders {
  private readonly quiet = new Quiet(3);
  private readonly sweep = this.routines.create('jobs', 'expire orders', () => this.expireBatch());

  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
    private readonly routines: Routines,
    private readonly orders: Orders,
  ) {}

  @Interval(1000)
  wake(): void {
    if (this.quiet.isTimeToLook()) this.sweep.wake();
  }

  private async expireBatch(): Promise<boolean> {
    const now = new Date();
    const due = await this.database.query<{ id: string }>(
      "SELECT id FROM orders WHERE status = 'pending_payment' AND expires_at <= ? ORDER BY expires_at LIMIT ?",
      [now, BATCH],
    );
    if (due.length === 0) return false;
    this.quiet.found();

    await this.transactions.run(async (tx) => {
      const book = await this.orders.lock(
        tx,
        due.map(({ id }) => id),
      );
      for (const { id } of due) {
        const order = book.get(id)!;
        book.change(order, { type: 'expired' }, () => expire(order, now));
      }
      await book.save();
    });
    return due.length === BATCH;
  }
}
