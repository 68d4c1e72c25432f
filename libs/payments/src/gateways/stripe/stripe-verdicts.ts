import type Stripe from 'stripe';
import { declined, NoVerdict, type GatewayNews, type RefundVerdict, type Verdict } from '../gateway.js';
import { fromStripeAmount } from './stripe-units.js';

const AWAITING_BUYER = new Set(['requires_payment_method', 'requires_confirmation', 'requires_action']);

export function judgeIntent(intent: Stripe.PaymentIntent): Verdict {
  const { status, last_payment_error: error } = intent;
  if (status === 'succeeded') {
    const currency = intent.currency.toUpperCase();
    return { status: 'approved', amount: fromStripeAmount(intent.amount_received, currency), currency };
  }
  if (status === 'canceled') return declined('refused', status);
  // After a decline Stripe lets the buyer try another card on the same PaymentIntent.
  if (AWAITING_BUYER.has(status)) return declined('incomplete', error?.decline_code ?? error?.code ?? status);
  throw new NoVerdict(`The PaymentIntent is ${status}.`);
}

export function judgeRefund({ status, failure_reason: reason }: Stripe.Refund): RefundVerdict {
  if (status === 'failed' || status === 'canceled')
    return { status: 'refused', code: reason ?? status, transient: false };
  return { status: status === 'succeeded' ? 'succeeded' : 'pending' };
}

/** An account may serve other software too, whose objects lack our metadata. */
export function newsOf(event: Stripe.Event): GatewayNews | undefined {
  if (
    event.type === 'payment_intent.amount_capturable_updated' ||
    event.type === 'payment_intent.succeeded'
  ) {
    const { id: paymentKey, metadata } = event.data.object;
    const type = event.type === 'payment_intent.succeeded' ? 'charged' : 'authorised';
    return metadata.openrun_order ? { type, orderId: metadata.openrun_order, paymentKey } : undefined;
  }
  if (event.type === 'refund.failed' || event.type === 'refund.updated') {
    const verdict = judgeRefund(event.data.object);
    const { openrun_refund: refundId, openrun_key: idempotencyKey } = event.data.object.metadata ?? {};
    if (verdict.status === 'refused' && refundId && idempotencyKey)
      return { type: 'refund_failed', refundId, idempotencyKey, code: verdict.code };
  }
  return undefined;
}
