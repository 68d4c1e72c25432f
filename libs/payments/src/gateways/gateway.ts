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

/** `amount` is what was really charged. */
export type Verdict =
  { status: 'approved'; amount: number } | { status: 'declined'; decline: Decline; code: string };

export interface Repayment {
  refundId: string;
  idempotencyKey: string;
  paymentKey: string;
  amount: number;
  currency: string;
}

/** `refused` is a promise that no money went back under this idempotency key, and that none will. */
export type RefundVerdict =
  { status: 'succeeded' | 'pending' } | { status: 'refused'; code: string; transient: boolean };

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
}

export function declined(decline: Decline, code: string): Verdict {
  return { status: 'declined', decline, code };
}
