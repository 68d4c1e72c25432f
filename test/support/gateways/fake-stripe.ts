import { createHmac, randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { FakeGateway, type Call, type Reply, type Session } from './fake-gateway.js';

const SECRET_KEY = 'sk_test_fake';
const WEBHOOK_SECRET = 'whsec_fake';
const MINIMUM_AMOUNT = 50;

const newId = (prefix: string) => `${prefix}_${randomBytes(12).toString('hex')}`;

export function stripeError(status: number, code?: string): Reply {
  const type = status >= 500 ? 'api_error' : 'invalid_request_error';
  return { status, body: { error: { type, code, message: 'The request failed.' } } };
}

/** Stripe's v1 API, for PaymentIntents and refunds. */
export class FakeStripe extends FakeGateway {
  readonly intents = new Map<string, any>();
  /** PaymentIntents whose refunds begin as `pending`. */
  readonly slowRefunds = new Set<string>();
  readonly refusals = {
    transient: stripeError(400, 'balance_insufficient'),
    permanent: stripeError(400, 'charge_disputed'),
  };
  protected readonly keyInUse = stripeError(409, 'idempotency_key_in_use');
  private readonly refunds: any[] = [];

  get settings() {
    return {
      STRIPE_API_URL: this.url,
      STRIPE_SECRET_KEY: SECRET_KEY,
      STRIPE_PUBLISHABLE_KEY: 'pk_test_fake',
      STRIPE_WEBHOOK_SECRET: WEBHOOK_SECRET,
    };
  }

  authorise({ paymentKey }: Session, how?: 'declined' | 'answer lost') {
    const intent = this.intents.get(paymentKey!);
    intent.last_payment_error =
      how === 'declined' ? { code: 'card_declined', decline_code: 'insufficient_funds' } : null;
    if (how !== 'declined') intent.status = 'requires_capture';
    if (intent.capture_method !== 'manual') this.capture(intent);
    if (how === 'answer lost') this.spoil('charge', intent.id, { lost: true });
    return intent.id as string;
  }

  /** Also what staff can do in Stripe's dashboard. */
  capture(intent): Reply {
    if (intent.status !== 'requires_capture') return stripeError(400, 'payment_intent_unexpected_state');
    return {
      status: 200,
      body: Object.assign(intent, { status: 'succeeded', amount_received: intent.amount }),
    };
  }

  refundsOf(paymentKey: string) {
    return this.refunds.filter((refund) => refund.payment_intent === paymentKey);
  }

  books(paymentKey: string) {
    const refunds = this.refundsOf(paymentKey).filter(({ status }) => status !== 'failed');
    return {
      charged: this.intents.get(paymentKey).amount_received,
      refunds: refunds.map(({ amount }) => amount),
    };
  }

  notify(shop: { url: string }, paymentKey: string) {
    const intent = this.intents.get(paymentKey);
    const type = intent.status === 'succeeded' ? 'succeeded' : 'amount_capturable_updated';
    return this.send(shop, `payment_intent.${type}`, intent);
  }

  send(
    { url }: { url: string },
    type: string,
    object: object,
    { secret = WEBHOOK_SECRET, ageSeconds = 0 } = {},
  ) {
    const body = JSON.stringify({ id: newId('evt'), object: 'event', type, data: { object } }, null, 2);
    const time = Math.floor(Date.now() / 1000) - ageSeconds;
    const signature = createHmac('sha256', secret).update(`${time}.${body}`).digest('hex');
    return fetch(`${url}/v1/payment-webhooks/stripe`, {
      method: 'POST',
      headers: {
        'content-type': 'application/json; charset=utf-8',
        'stripe-signature': `t=${time},v1=${signature}`,
      },
      body,
    });
  }

  protected route({ method, url, headers }: IncomingMessage, body: string): Call | Reply {
    if (headers.authorization !== `Bearer ${SECRET_KEY}`) return stripeError(401);
    const { pathname, search } = new URL(url!, this.url);
    const form = new URLSearchParams(method === 'GET' ? search : body);
    const [resource, id, action] = pathname.split('/').slice(2);
    const paymentKey = id ?? form.get('payment_intent') ?? undefined;
    const idempotencyKey = headers['idempotency-key'] as string | undefined;
    const call = (operation: Call['operation'], carryOut: () => Reply) => ({
      operation,
      paymentKey,
      idempotencyKey,
      carryOut,
    });

    if (!paymentKey) return call('create', () => this.create(form));
    const intent = this.intents.get(paymentKey);
    if (!intent) return call('find', () => stripeError(404, 'resource_missing'));
    if (resource === 'refunds' && method === 'POST') return call('refund', () => this.refund(intent, form));
    if (resource === 'refunds') {
      const list = () => ({ object: 'list', data: this.refundsOf(paymentKey).reverse(), has_more: false });
      return call('find', () => ({ status: 200, body: list() }));
    }
    if (action === 'capture') return call('charge', () => this.capture(intent));
    if (action === 'cancel') return call('void', () => this.cancel(intent));
    return call('find', () => ({ status: 200, body: intent }));
  }

  private create(form: URLSearchParams): Reply {
    const amount = Number(form.get('amount'));
    if (amount < MINIMUM_AMOUNT) return stripeError(400, 'amount_too_small');
    if (amount > 99_999_999) return stripeError(400, 'amount_too_large');
    const id = newId('pi');
    this.intents.set(id, {
      id,
      object: 'payment_intent',
      amount,
      amount_received: 0,
      currency: form.get('currency'),
      description: form.get('description'),
      capture_method: form.get('capture_method') ?? 'automatic_async',
      client_secret: newId(`${id}_secret`),
      status: 'requires_payment_method',
      last_payment_error: null,
      metadata: metadataOf(form),
    });
    return { status: 200, body: this.intents.get(id) };
  }

  private cancel(intent): Reply {
    if (['succeeded', 'canceled'].includes(intent.status))
      return stripeError(400, 'payment_intent_unexpected_state');
    return { status: 200, body: Object.assign(intent, { status: 'canceled' }) };
  }

  private refund(intent, form: URLSearchParams): Reply {
    const { charged, refunds } = this.books(intent.id);
    const left = refunds.reduce((rest, amount) => rest - amount, charged);
    const amount = Number(form.get('amount') ?? left);
    if (left === 0) return stripeError(400, 'charge_already_refunded');
    if (amount > left) return stripeError(400, 'amount_too_large');
    const status = this.slowRefunds.has(intent.id) ? 'pending' : 'succeeded';
    const refund = {
      id: newId('re'),
      object: 'refund',
      payment_intent: intent.id,
      amount,
      status,
      metadata: metadataOf(form),
    };
    this.refunds.push(refund);
    return { status: 200, body: refund };
  }
}

function metadataOf(form: URLSearchParams) {
  const entries = [...form].filter(([name]) => name.startsWith('metadata['));
  return Object.fromEntries(entries.map(([name, value]) => [name.slice('metadata['.length, -1), value]));
}
