import { z } from 'zod';
import {
  declined,
  NoVerdict,
  type Charge,
  type Gateway,
  type GatewayNews,
  type RefundVerdict,
  type Repayment,
  type Verdict,
  type Webhook,
  type WidgetKeys,
} from '../gateway.js';
import { TossError, type TossApi, type TossPayment } from './toss-api.js';

/** Another call for this payment is running, or has run. */
const BUSY = new Set([
  'ALREADY_PROCESSING_REQUEST',
  'ALREADY_PROCESSED_PAYMENT',
  'IDEMPOTENT_REQUEST_PROCESSING',
]);

/** Passing troubles that Toss reports as 4xx. */
const TRANSIENT = new Set([
  'PROVIDER_ERROR',
  'CARD_PROCESSING_ERROR',
  'NOT_AVAILABLE_BANK',
  'FORBIDDEN_CONSECUTIVE_REQUEST',
]);

/** Toss confirms a key for 10 minutes after the buyer's authentication. The rest is margin. */
const CONFIRMABLE_MS = 15 * 60_000;

const webhookSchema = z.object({
  eventType: z.literal('PAYMENT_STATUS_CHANGED'),
  data: z.object({ orderId: z.string().max(64), paymentKey: z.string() }),
});

export class TossGateway implements Gateway {
  readonly name = 'toss';

  constructor(
    private readonly api: TossApi,
    private readonly clientKey: string,
  ) {}

  prepare(): Promise<WidgetKeys> {
    return Promise.resolve({ clientKey: this.clientKey });
  }

  /** Toss itself refuses a key that the buyer authenticated for another order or amount. */
  async confirm(charge: Charge, signal: AbortSignal): Promise<Verdict> {
    const { paymentKey, orderId, amount } = charge;
    const answer = await this.api.confirm({ paymentKey, orderId, amount }, signal);
    // An error speaks of this call alone. An earlier one may have charged.
    const payment = answer instanceof TossError ? await this.api.find(paymentKey, signal) : answer;
    const verdict = payment && judge(payment, charge);
    if (verdict) return verdict;
    if (!(answer instanceof TossError)) throw new NoVerdict(`The payment is ${answer.status}.`);
    if (isBusy(answer) || isTransient(answer)) throw answer;
    return declined('refused', answer.code);
  }

  /** Toss cannot void a key, so one that is not charged has to lapse. */
  async abandon(charge: Charge, signal: AbortSignal): Promise<Verdict> {
    const payment = await this.api.find(charge.paymentKey, signal);
    const verdict = payment && judge(payment, charge);
    if (verdict) return verdict;
    const lapsed = Date.now() - charge.startedAt.getTime() > CONFIRMABLE_MS;
    if (lapsed && payment?.status !== 'WAITING_FOR_DEPOSIT') return declined('refused', 'EXPIRED');
    throw new NoVerdict('The payment is not charged, and has not lapsed yet.');
  }

  async refund(repayment: Repayment, signal: AbortSignal): Promise<RefundVerdict> {
    const { paymentKey, idempotencyKey, amount: cancelAmount, currency } = repayment;
    const body = { cancelReason: reasonOf(idempotencyKey), cancelAmount, currency };
    const answer = await this.api.cancel(paymentKey, body, idempotencyKey, signal);
    if (!(answer instanceof TossError)) {
      const verdict = judgeRefund(answer, repayment);
      if (!verdict) throw new NoVerdict('Toss Payments answered 200, but does not list the refund.');
      return verdict;
    }
    if (isBusy(answer)) throw answer;

    const made = await this.findRefund(repayment, signal);
    return made ?? { status: 'refused', code: answer.code, transient: isTransient(answer) };
  }

  async findRefund(repayment: Repayment, signal: AbortSignal): Promise<RefundVerdict | undefined> {
    const payment = await this.api.find(repayment.paymentKey, signal);
    return payment && judgeRefund(payment, repayment);
  }

  /** Toss does not sign these, so nothing is taken from one but which payment to ask about. */
  readWebhook({ body }: Webhook): GatewayNews | undefined {
    const { data: event } = webhookSchema.safeParse(body);
    return event && { type: 'changed', ...event.data };
  }
}

/** Undefined while the payment could go either way. */
function judge(payment: TossPayment, charge: Charge): Verdict | undefined {
  const { status, totalAmount: amount, currency } = payment;
  if (payment.orderId !== charge.orderId) return declined('mismatch', 'other_order');
  if (status === 'DONE' || status === 'PARTIAL_CANCELED') return { status: 'approved', amount, currency };
  if (amount !== charge.amount) return declined('mismatch', 'other_amount');
  if (status === 'ABORTED' || status === 'EXPIRED' || status === 'CANCELED')
    return declined('refused', payment.failure?.code ?? status);
  return undefined;
}

/** A cancel under an earlier key counts too, in case one that Toss reported as failed went through after all. */
function judgeRefund(
  { cancels }: TossPayment,
  { refundId, idempotencyKey }: Repayment,
): RefundVerdict | undefined {
  const ours = (cancels ?? []).filter(({ cancelReason }) => cancelReason.startsWith(reasonOf(refundId)));
  const made = ours.find(({ cancelStatus }) => cancelStatus !== 'ABORTED');
  if (made) return { status: made.cancelStatus === 'IN_PROGRESS' ? 'pending' : 'succeeded' };
  const aborted = ours.some(({ cancelReason }) => cancelReason === reasonOf(idempotencyKey));
  return aborted ? { status: 'refused', code: 'ABORTED', transient: false } : undefined;
}

/** The reason is the one field of a cancel that Toss gives back, so it is how a refund is found again. */
function reasonOf(key: string): string {
  return `Refund ${key}`;
}

function isBusy({ status, code }: TossError): boolean {
  return BUSY.has(code) || status === 401 || status === 409 || status === 429;
}

function isTransient({ status, code }: TossError): boolean {
  return TRANSIENT.has(code) || status >= 500;
}
