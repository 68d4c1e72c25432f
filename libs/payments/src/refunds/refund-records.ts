import { Injectable } from '@nestjs/common';
import { newId, Transactions, type Outcome, type Transaction } from '@openrun/database';
import { Jobs, PermanentFailure } from '@openrun/messaging';
import type { Traced } from '@openrun/telemetry';
import type { RefundVerdict } from '../gateways/gateway.js';
import { Payment } from '../payment.entity.js';
import { jobOf, RefundJob } from './refund-job.js';
import { idempotencyKeyOf, Refund } from './refund.entity.js';
import { RefundFailed, RefundSucceeded } from './refund.events.js';

export interface DueRefund {
  refund: Refund;
  payment: Payment;
}

interface Opening extends Traced {
  refundId: string;
  jobId: string;
}

interface Closing extends DueRefund, Traced {
  verdict: RefundVerdict;
}

/** Every change to a refund after it is requested. Each is fenced by the idempotency key that it is about. */
@Injectable()
export class RefundRecords {
  private readonly openings = this.transactions.group('open refunds', openAll);
  private readonly closings = this.transactions.group('record refunds', recordAll);

  constructor(
    private readonly transactions: Transactions,
    private readonly jobs: Jobs,
  ) {}

  /** Undefined if this job has nothing left to send. A failed refund, which staff are retrying, is pending again. */
  open(refundId: string, jobId: string): Promise<DueRefund | undefined> {
    return this.openings.submit({ refundId, jobId });
  }

  /** Resolves to false, and records nothing, if the refund has moved on since it was opened. */
  record(due: DueRefund, verdict: RefundVerdict): Promise<boolean> {
    return this.closings.submit({ ...due, verdict });
  }

  /** The gateway has reported a failure by itself. The refund's own job may be over, so a dead letter replaces it. */
  failLate(refundId: string, idempotencyKey: string, code: string): Promise<void> {
    return this.transactions.run(async (tx) => {
      const refund = (await tx.lock(Refund, [refundId])).get(refundId);
      if (!refund || idempotencyKeyOf(refund) !== idempotencyKey) return;
      const [payment] = await tx.find(Payment, [refund.paymentId]);
      apply(tx, refund, {
        refund,
        payment: payment!,
        verdict: { status: 'refused', code, transient: false },
      });
      refund.jobId = newId();
      await tx.upsert(Refund, [refund], ['status', 'refusals', 'refusedAt', 'gatewayCode', 'jobId']);
      const failure = { cause: refusal(code), permanent: true };
      await this.jobs.enqueue(tx, RefundJob, [{ ...jobOf(refund), failure }]);
    });
  }

  /** Staff will settle it with the customer some other way. */
  async giveUp(tx: Transaction, refundId: string): Promise<void> {
    await tx.execute("UPDATE refunds SET status = 'failed' WHERE id = ? AND status = 'pending'", [refundId]);
  }
}

export function refusal(code: string): PermanentFailure {
  return new PermanentFailure(
    `The gateway did not refund (${code}). Retry once the cause is gone, or repay the customer another way and discard.`,
  );
}

async function openAll(tx: Transaction, openings: Opening[]): Promise<Outcome<DueRefund | undefined>[]> {
  const refunds = await tx.lock(
    Refund,
    openings.map(({ refundId }) => refundId),
  );
  const found = await tx.find(
    Payment,
    [...refunds.values()].map(({ paymentId }) => paymentId),
  );
  const payments = new Map(found.map((payment) => [payment.id, payment]));
  const retried: Refund[] = [];

  const outcomes = openings.map(({ refundId, jobId }) => {
    const refund = refunds.get(refundId);
    if (refund?.jobId !== jobId || refund.status === 'succeeded') return undefined;
    const payment = payments.get(refund.paymentId);
    if (payment?.status !== 'approved') return new PermanentFailure('The refund has no approved payment.');
    if (refund.status === 'failed') retried.push(refund);
    refund.status = 'pending';
    return { refund, payment };
  });
  await tx.upsert(Refund, retried, ['status']);
  return outcomes;
}

async function recordAll(tx: Transaction, closings: Closing[]): Promise<boolean[]> {
  const refunds = await tx.lock(
    Refund,
    closings.map(({ refund }) => refund.id),
  );
  const outcomes = closings.map((closing) => {
    const refund = refunds.get(closing.refund.id)!;
    const current = refund.status !== 'succeeded' && refund.refusals === closing.refund.refusals;
    if (current) apply(tx, refund, closing);
    return current;
  });
  await tx.upsert(Refund, [...refunds.values()], ['status', 'refusals', 'refusedAt', 'gatewayCode']);
  return outcomes;
}

function apply(tx: Transaction, refund: Refund, closing: Closing): void {
  const { verdict, payment } = closing;
  if (verdict.status === 'refused') {
    refund.refusals += 1;
    refund.refusedAt = new Date();
    refund.gatewayCode = verdict.code;
    refund.status = verdict.transient ? 'pending' : 'failed';
  } else refund.status = verdict.status;
  if (refund.status === 'pending') return;

  const { id: refundId, orderId, customerId, amount } = refund;
  const event = refund.status === 'succeeded' ? RefundSucceeded : RefundFailed;
  tx.publish(event, { refundId, orderId, customerId, amount, currency: payment.currency }, closing);
}
