import { Injectable } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { Database, Routines, Transactions } from '@openrun/database';
import { JobRunner, Jobs } from '@openrun/messaging';
import { Gateways, Payment, Payments, PaymentSettings } from '@openrun/payments';
import { Order } from '../order.entities.js';
import { checkOf, PaymentCheckJob, type PaymentCheck } from './payment-check-job.js';
import { SettlePayments } from './settle-payments.js';

const BATCH = 500;

/** Time for a check's own queries, beyond its call to the gateway. */
const MARGIN_MS = 2000;

/** Asks the gateway about unknown attempts until it knows. An attempt that is answered in time never gets a job. */
@Injectable()
export class CheckPayments {
  private readonly sweep = this.routines.create('jobs', 'overdue payments', () => this.followOverdue());

  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
    private readonly routines: Routines,
    private readonly jobs: Jobs,
    private readonly payments: Payments,
    private readonly gateways: Gateways,
    private readonly settling: SettlePayments,
    settings: PaymentSettings,
    runner: JobRunner,
  ) {
    runner.handle(
      { ...PaymentCheckJob, deadlineMs: settings.timeoutMs + MARGIN_MS },
      {
        run: ({ payload }) => this.run(payload),
        discard: (tx, { paymentId, round }) => payments.giveUp(tx, paymentId, round),
      },
    );
  }

  @Interval(3000)
  wake(): void {
    this.sweep.wake();
  }

  /** "Not charged so far" settles nothing, since the lost call may yet land. So it is either finished or ruled out. */
  async check(attempt: Payment): Promise<void> {
    const [order] = await this.database.find(Order, [attempt.orderId]);
    const verdict = await this.gateways.call(attempt.gateway, async (gateway, signal) => {
      if (attempt.status === 'unknown' && order?.status === 'pending_payment') {
        const repeat = await gateway.confirm(attempt, signal);
        // A refusal answers the repeat alone, and says nothing of the call that was lost.
        if (repeat.status === 'approved' || repeat.decline !== 'refused') return repeat;
      }
      return gateway.abandon(attempt, signal);
    });
    await this.settling.settle({ attempt, verdict });
  }

  private async run({ paymentId, round }: PaymentCheck): Promise<void> {
    const [attempt] = await this.database.find(Payment, [paymentId]);
    if (attempt?.status === 'unknown' && attempt.round === round) await this.check(attempt);
  }

  private followOverdue(): Promise<boolean> {
    return this.transactions.run(async (tx) => {
      const overdue = await this.payments.takeOverdue(tx, BATCH);
      await this.jobs.enqueue(tx, PaymentCheckJob, overdue.map(checkOf));
      return overdue.length === BATCH;
    });
  }
}
