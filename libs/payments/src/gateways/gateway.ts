import type { IncomingHttpHeaders } from 'node:http';
import type { Decline, GatewayName, Payment } from '../payment.entity.js';

/** What a buyer is about to pay. */
export interface Bill {
  orderId: string;
  orderName: string;
  amount: number;
  currency: string;
}

/** What the gateway's widget needs besides the bill. Nothing here may be a secret of the shop's. */
export interface WidgetKeys {
  clientKey?: string;
  clientSecret?: string;
  paymentKey?: string;
}

export type Charge = Pick<Payment, 'orderId' | 'paymentKey' | 'amount' | 'currency' | 'startedAt'>;

/** An approval says what was really charged. */
export type Verdict =
  | { status: 'approved'; amount: number; currency: string }
  | { status: 'declined'; decline: Decline; code: string };

export interface Repayment {
  refundId: string;
  idempotencyKey: string;
  paymentKey: string;
  amount: number;
  currency: string;
}

/** `refused`: the gateway has finished with this idempotency key, and shows no refund for it. */
export type RefundVerdict =
  { status: 'succeeded' | 'pending' } | { status: 'refused'; code: string; transient: boolean };

export interface Webhook {
  body: unknown;
  /** The bytes of the body, which a signature covers. */
  raw: Buffer;
  headers: IncomingHttpHeaders;
}

/** `changed` is hearsay, and only a reason to ask. The others come from webhooks whose signature was checked. */
export type GatewayNews =
  | { type: 'changed' | 'authorised' | 'charged'; orderId: string; paymentKey: string }
  | { type: 'refund_failed'; refundId: string; idempotencyKey: string; code: string };

/** The gateway has not said, for certain, what became of a call. */
export class NoVerdict extends Error {
  override readonly name = 'NoVerdict';
}

/** Every method may be repeated. One that throws has an unknown outcome: money may have moved. */
export interface Gateway {
  readonly name: GatewayName;

  prepare(bill: Bill, signal: AbortSignal): Promise<WidgetKeys>;

  /** Charges the key, unless it has been charged, provided that it is for this order, amount and currency. */
  confirm(charge: Charge, signal: AbortSignal): Promise<Verdict>;

  /** Reports a charge if there has been one, and declines only once there can never be one. */
  abandon(charge: Charge, signal: AbortSignal): Promise<Verdict>;

  /** Lifts the hold that an unwanted key has on the buyer's card, where the gateway places one. */
  release?(key: Pick<Charge, 'orderId' | 'paymentKey'>, signal: AbortSignal): Promise<void>;

  refund(repayment: Repayment, signal: AbortSignal): Promise<RefundVerdict>;

  /** What became of an earlier `refund`, however long ago; undefined if the gateway has no record of it. */
  findRefund(repayment: Repayment, signal: AbortSignal): Promise<RefundVerdict | undefined>;

  /** Undefined for a webhook that is of no concern. Throws a `Problem` for a forged one. */
  readWebhook?(webhook: Webhook): GatewayNews | undefined;
}

export function declined(decline: Decline, code: string): Verdict {
  return { status: 'declined', decline, code };
}
