import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  declined,
  NoVerdict,
  type Bill,
  type Charge,
  type Gateway,
  type RefundVerdict,
  type Repayment,
  type Verdict,
  type WidgetKeys,
} from '../gateway.js';
import type { SandboxLedger } from './sandbox-ledger.js';
import type { SandboxCharge } from './sandbox.entities.js';

/** Keys from `prepare` name their order and amount, as a real gateway's are tied to theirs. */
const PREPARED_KEY = /^sandbox_([\da-f-]{36})_(\d+)_/;

/** Moves no money. It approves any key, but declines `decline…`, and charges `timeout…` without answering. */
export class SandboxGateway implements Gateway {
  readonly name = 'sandbox';

  constructor(
    private readonly ledger: SandboxLedger,
    private readonly latencyMs: number,
  ) {}

  prepare({ orderId, amount }: Bill): Promise<WidgetKeys> {
    return Promise.resolve({ paymentKey: `sandbox_${orderId}_${amount}_${randomUUID()}` });
  }

  confirm(charge: Charge, signal: AbortSignal): Promise<Verdict> {
    return this.slowly(signal, () => this.enter(charge, charge.amount));
  }

  abandon(charge: Charge, signal: AbortSignal): Promise<Verdict> {
    return this.slowly(signal, () => this.enter(charge, 0));
  }

  refund({ idempotencyKey, paymentKey, amount }: Repayment, signal: AbortSignal): Promise<RefundVerdict> {
    return this.slowly(signal, async () =>
      (await this.ledger.refund({ id: idempotencyKey, chargeId: paymentKey, amount }))
        ? { status: 'succeeded' }
        : { status: 'refused', code: 'more_than_charged', transient: false },
    );
  }

  async findRefund({ idempotencyKey }: Repayment): Promise<RefundVerdict | undefined> {
    return (await this.ledger.hasRefund(idempotencyKey)) ? { status: 'succeeded' } : undefined;
  }

  private async enter(charge: Charge, amount: number): Promise<Verdict> {
    const { paymentKey, orderId } = charge;
    if (paymentKey.startsWith('decline')) return declined('refused', 'card_declined');
    const prepared = PREPARED_KEY.exec(paymentKey);
    if (prepared && prepared[1] !== orderId) return declined('mismatch', 'other_order');
    if (prepared && Number(prepared[2]) !== charge.amount) return declined('mismatch', 'other_amount');

    const offered: SandboxCharge = { id: paymentKey, orderId, amount, refunded: 0 };
    const entry = await this.ledger.charge(offered);
    if (entry.orderId !== orderId) return declined('mismatch', 'other_order');
    if (entry.amount === 0) return declined('refused', 'abandoned');
    if (entry === offered && paymentKey.startsWith('timeout')) throw new NoVerdict('The answer was lost.');
    return { status: 'approved', amount: entry.amount, currency: charge.currency };
  }

  /** The work happens halfway, so that a crash can fall on either side of it. */
  private async slowly<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    if (this.latencyMs === 0) return work();
    await sleep(this.latencyMs / 2, undefined, { signal });
    const result = await work();
    await sleep(this.latencyMs / 2, undefined, { signal });
    return result;
  }
}
