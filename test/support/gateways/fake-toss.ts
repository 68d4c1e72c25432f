import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { FakeGateway, type Call, type Reply, type Session } from './fake-gateway.js';

const SECRET_KEY = 'test_gsk_fake';

export const tossError = (status: number, code: string): Reply => ({
  status,
  body: { code, message: '오류' },
});

/** Toss Payments' core API, version 2022-11-16: confirm, look up and cancel. */
export class FakeToss extends FakeGateway {
  readonly payments = new Map<string, any>();
  readonly refusals = {
    transient: tossError(400, 'PROVIDER_ERROR'),
    permanent: tossError(403, 'EXCEED_MAX_REFUND_DUE'),
  };
  protected readonly keyInUse = tossError(409, 'IDEMPOTENT_REQUEST_PROCESSING');
  private readonly badCards = new Set<string>();

  get settings() {
    return { TOSS_API_URL: this.url, TOSS_SECRET_KEY: SECRET_KEY, TOSS_CLIENT_KEY: 'test_gck_fake' };
  }

  authorise({ orderId, amount, currency }: Session, how?: 'declined' | 'answer lost') {
    const paymentKey = `tgen_${randomUUID()}`;
    this.payments.set(paymentKey, {
      paymentKey,
      orderId,
      currency,
      status: 'IN_PROGRESS',
      totalAmount: amount,
      balanceAmount: amount,
      approvedAt: null,
      failure: null,
      cancels: null,
    });
    if (how === 'declined') this.badCards.add(paymentKey);
    if (how === 'answer lost') this.spoil('charge', paymentKey, { lost: true });
    return paymentKey;
  }

  books(paymentKey: string) {
    const { approvedAt, totalAmount, cancels } = this.payments.get(paymentKey);
    return {
      charged: approvedAt ? totalAmount : 0,
      refunds: (cancels ?? []).map((cancel) => cancel.cancelAmount),
    };
  }

  notify({ url }: { url: string }, paymentKey: string, claims: object = {}) {
    const data = { ...this.payments.get(paymentKey), ...claims };
    return fetch(`${url}/v1/payment-webhooks/toss`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ eventType: 'PAYMENT_STATUS_CHANGED', createdAt: new Date(), data }),
    });
  }

  protected route({ method, url, headers }: IncomingMessage, text: string): Call | Reply {
    if (headers.authorization !== `Basic ${btoa(`${SECRET_KEY}:`)}`)
      return tossError(401, 'UNAUTHORIZED_KEY');
    const [, key, cancel] = /^\/v1\/payments\/([^/]+)(\/cancel)?$/.exec(url!) ?? [];
    if (!key) return tossError(404, 'NOT_FOUND');

    const body = method === 'POST' ? JSON.parse(text) : {};
    const paymentKey = key === 'confirm' ? body.paymentKey : decodeURIComponent(key);
    const payment = this.payments.get(paymentKey);
    const call = { paymentKey, idempotencyKey: headers['idempotency-key'] as string | undefined };
    if (method === 'GET') {
      const carryOut = () => (payment ? { status: 200, body: payment } : tossError(404, 'NOT_FOUND_PAYMENT'));
      return { ...call, operation: 'find', carryOut };
    }
    if (cancel) return { ...call, operation: 'refund', carryOut: () => this.cancel(payment, body) };
    return { ...call, operation: 'charge', carryOut: () => this.confirm(payment, body) };
  }

  private confirm(payment, { orderId, amount }): Reply {
    if (payment?.orderId !== orderId || payment.status === 'EXPIRED')
      return tossError(404, 'NOT_FOUND_PAYMENT_SESSION');
    if (payment.status !== 'IN_PROGRESS') return tossError(400, 'ALREADY_PROCESSED_PAYMENT');
    if (payment.totalAmount !== amount) return tossError(403, 'FORBIDDEN_REQUEST');
    if (this.badCards.has(payment.paymentKey)) {
      const refusal = tossError(403, 'REJECT_CARD_PAYMENT');
      Object.assign(payment, { status: 'ABORTED', failure: refusal.body });
      return refusal;
    }
    return { status: 200, body: Object.assign(payment, { status: 'DONE', approvedAt: new Date() }) };
  }

  private cancel(payment, { cancelReason, cancelAmount = payment?.balanceAmount }): Reply {
    if (!payment) return tossError(404, 'NOT_FOUND_PAYMENT');
    if (!cancelReason || cancelReason.length > 200) return tossError(400, 'INVALID_REQUEST');
    if (payment.status === 'CANCELED') return tossError(400, 'ALREADY_CANCELED_PAYMENT');
    if (!payment.approvedAt) return tossError(403, 'NOT_CANCELABLE_PAYMENT');
    if (cancelAmount > payment.balanceAmount) return tossError(403, 'NOT_CANCELABLE_AMOUNT');
    payment.balanceAmount -= cancelAmount;
    payment.status = payment.balanceAmount === 0 ? 'CANCELED' : 'PARTIAL_CANCELED';
    (payment.cancels ??= []).push({
      transactionKey: randomUUID(),
      cancelReason,
      cancelAmount,
      cancelStatus: 'DONE',
    });
    return { status: 200, body: payment };
  }
}
