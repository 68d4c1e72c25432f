import { Problem } from '@openrun/http';
import Stripe from 'stripe';
import {
  declined,
  NoVerdict,
  type Bill,
  type Charge,
  type Gateway,
  type GatewayNews,
  type RefundVerdict,
  type Repayment,
  type Verdict,
  type Webhook,
  type WidgetKeys,
} from '../gateway.js';
import { toStripeAmount } from './stripe-units.js';
import { judgeIntent, judgeRefund, newsOf } from './stripe-verdicts.js';

interface StripeOptions {
  apiUrl: string;
  secretKey: string;
  publishableKey: string;
  webhookSecret: string;
  timeoutMs: number;
}

type Intent = Stripe.PaymentIntent;

const { StripeError, StripeCardError, StripeInvalidRequestError } = Stripe.errors;

/** The browser only authorises, and the shop captures. So no money moves before its attempt is on record. */
export class StripeGateway implements Gateway {
  readonly name = 'stripe';
  private readonly stripe: Stripe;

  constructor(private readonly options: StripeOptions) {
    const { protocol, hostname: host, port } = new URL(options.apiUrl);
    const secure = protocol === 'https:';
    this.stripe = new Stripe(options.secretKey, {
      protocol: secure ? 'https' : 'http',
      host,
      port: port || (secure ? 443 : 80),
      timeout: options.timeoutMs,
      // Jobs do the retrying, and they look first.
      maxNetworkRetries: 0,
      telemetry: false,
    });
  }

  /** A new PaymentIntent each time: a spare one is never captured, and costs nothing. */
  async prepare(bill: Bill): Promise<WidgetKeys> {
    const intent = await answerOf(
      this.stripe.paymentIntents.create({
        amount: toStripeAmount(bill),
        currency: bill.currency.toLowerCase(),
        capture_method: 'manual',
        description: bill.orderName,
        metadata: { openrun_order: bill.orderId },
      }),
    );
    if (!(intent instanceof Refusal))
      return {
        clientKey: this.options.publishableKey,
        clientSecret: intent.client_secret!,
        paymentKey: intent.id,
      };
    if (intent.code !== 'amount_too_small' && intent.code !== 'amount_too_large') throw intent;
    const detail = `The order is pending_payment, and ${bill.amount} is outside the amounts that Stripe takes in ${bill.currency}.`;
    throw new Problem(409, 'amount_not_payable', detail, {
      orderStatus: 'pending_payment',
      gatewayCode: intent.code,
    });
  }

  confirm(charge: Charge): Promise<Verdict> {
    return this.withOwnIntent(charge, async (intent) => {
      if (intent.amount !== toStripeAmount(charge) || intent.currency !== charge.currency.toLowerCase()) {
        const verdict = await this.cancel(intent);
        return verdict.status === 'approved' ? verdict : declined('mismatch', 'other_amount');
      }
      if (intent.status !== 'requires_capture') return judgeIntent(intent);
      // A PaymentIntent is captured once. A key of our own would add nothing but the replay of a passing error.
      return this.judgeAfter(intent, this.stripe.paymentIntents.capture(intent.id));
    });
  }

  abandon(charge: Pick<Charge, 'orderId' | 'paymentKey'>): Promise<Verdict> {
    return this.withOwnIntent(charge, (intent) => this.cancel(intent));
  }

  async release(key: Pick<Charge, 'orderId' | 'paymentKey'>): Promise<void> {
    await this.abandon(key);
  }

  /** Stripe may yet carry out a call that it answered with a 500, so that is no refusal, and the key stays. */
  async refund(repayment: Repayment): Promise<RefundVerdict> {
    const { refundId, idempotencyKey, paymentKey } = repayment;
    const metadata = { openrun_refund: refundId, openrun_key: idempotencyKey };
    const params = { payment_intent: paymentKey, amount: toStripeAmount(repayment), metadata };
    const refund = await answerOf(this.stripe.refunds.create(params, { idempotencyKey }));
    if (!(refund instanceof Refusal)) return judgeRefund(refund);
    return { status: 'refused', code: refund.code, transient: refund.code === 'balance_insufficient' };
  }

  /** Lists, since search results lag. */
  async findRefund({ paymentKey, idempotencyKey }: Repayment): Promise<RefundVerdict | undefined> {
    const list = this.stripe.refunds.list({ payment_intent: paymentKey, limit: 100 });
    const refunds = await answerOf(list.autoPagingToArray({ limit: 10_000 }));
    if (refunds instanceof Refusal) throw refunds;
    const refund = refunds.find(({ metadata }) => metadata?.openrun_key === idempotencyKey);
    return refund && judgeRefund(refund);
  }

  readWebhook({ raw, headers }: Webhook): GatewayNews | undefined {
    let event: Stripe.Event;
    try {
      event = this.stripe.webhooks.constructEvent(
        raw,
        headers['stripe-signature'] ?? '',
        this.options.webhookSecret,
      );
    } catch {
      throw new Problem(
        400,
        'invalid_signature',
        'Stripe-Signature is missing, too old, or not for this body.',
      );
    }
    return newsOf(event);
  }

  /** Another order's PaymentIntent is left exactly as it is. */
  private async withOwnIntent(
    { orderId, paymentKey }: Pick<Charge, 'orderId' | 'paymentKey'>,
    act: (intent: Intent) => Promise<Verdict>,
  ): Promise<Verdict> {
    const intent = await answerOf(this.stripe.paymentIntents.retrieve(paymentKey));
    if (intent instanceof Refusal) return declined('refused', intent.code);
    return intent.metadata?.openrun_order === orderId ? act(intent) : declined('mismatch', 'other_order');
  }

  private async cancel(intent: Intent): Promise<Verdict> {
    if (intent.status === 'succeeded' || intent.status === 'canceled') return judgeIntent(intent);
    return this.judgeAfter(intent, this.stripe.paymentIntents.cancel(intent.id));
  }

  /** A refusal may only mean that another call got there first. */
  private async judgeAfter({ id }: Intent, change: Promise<Intent>): Promise<Verdict> {
    let intent = await answerOf(change);
    if (intent instanceof Refusal) intent = await answerOf(this.stripe.paymentIntents.retrieve(id));
    if (intent instanceof Refusal) throw intent;
    return judgeIntent(intent);
  }
}

/** Stripe understood the call, and did not carry it out. */
class Refusal extends NoVerdict {
  constructor(readonly code: string) {
    super('Stripe refused the call.');
  }
}

/** Stripe's own messages can quote part of a key, so they go no further. */
async function answerOf<T>(call: Promise<T>): Promise<T | Refusal> {
  try {
    return await call;
  } catch (error) {
    if (!(error instanceof StripeError)) throw error;
    if (error instanceof StripeInvalidRequestError || error instanceof StripeCardError)
      return new Refusal(error.code ?? 'invalid_request');
    throw new NoVerdict(`${error.type}, with status ${error.statusCode ?? 'unknown'}.`);
  }
}
