import { Injectable } from '@nestjs/common';
import { JobRunner, NotYet, Pace, type RunningJob } from '@openrun/messaging';
import type { Repayment } from '../gateways/gateway.js';
import { Gateways } from '../gateways/gateways.js';
import { PaymentSettings } from '../payments.settings.js';
import { RefundJob, type RefundPayload } from './refund-job.js';
import { RefundRecords, refusal } from './refund-records.js';
import { idempotencyKeyOf } from './refund.entity.js';

/** Enough refunds run at once to hold the set rate against a gateway this slow. */
const SLOW_GATEWAY_SECONDS = 10;
const MAX_CONCURRENCY = 6000;

const HOUR_MS = 3_600_000;

@Injectable()
export class SendRefunds {
  private readonly pace: Pace;

  constructor(
    private readonly gateways: Gateways,
    private readonly records: RefundRecords,
    private readonly settings: PaymentSettings,
    runner: JobRunner,
  ) {
    const { refundsPerSecond, timeoutMs } = settings;
    this.pace = new Pace(refundsPerSecond);
    const concurrency = Math.min(MAX_CONCURRENCY, refundsPerSecond * SLOW_GATEWAY_SECONDS);
    const longestTurnMs = Math.ceil((concurrency / refundsPerSecond) * 1000);
    runner.handle(
      { ...RefundJob, concurrency, deadlineMs: longestTurnMs + timeoutMs },
      { run: (job) => this.send(job), discard: (tx, { refundId }) => records.giveUp(tx, refundId) },
    );
  }

  private async send(job: RunningJob<RefundPayload>): Promise<void> {
    await this.pace.turn(job.signal);
    const due = await this.records.open(job.payload.refundId, job.id);
    if (!due) return;

    const { refund, payment } = due;
    // A refusal changes the key, and a lost call under the old one may still be running. It must show up first.
    const pauseMs = refund.refusedAt ? refund.refusedAt.getTime() + this.settings.timeoutMs - Date.now() : 0;
    if (pauseMs > 0) throw new NotYet('Waiting for any earlier call to the gateway to end.', pauseMs);

    const repayment: Repayment = {
      refundId: refund.id,
      idempotencyKey: idempotencyKeyOf(refund),
      paymentKey: payment.paymentKey,
      amount: refund.amount,
      currency: payment.currency,
    };
    const verdict = await this.gateways.call(payment.gateway, async (gateway, signal) => {
      // Gateways forget idempotency keys, so a repeat looks before it sends.
      const earlier = job.run > 1 ? await gateway.findRefund(repayment, signal) : undefined;
      job.signal.throwIfAborted();
      return earlier ?? gateway.refund(repayment, signal);
    });

    if (verdict.status === 'pending') {
      const ageMs = Date.now() - refund.createdAt.getTime();
      throw new NotYet('The gateway is still making the refund.', Math.min(HOUR_MS, 500 + ageMs / 2));
    }
    if (!(await this.records.record(due, verdict))) throw new NotYet('The refund changed meanwhile.', 0);
    if (verdict.status !== 'refused') return;
    throw verdict.transient
      ? new Error(`The gateway cannot refund now (${verdict.code}).`)
      : refusal(verdict.code);
  }
}
