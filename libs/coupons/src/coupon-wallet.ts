import type { Transaction } from '@openrun/database';
import { Problem } from '@openrun/http';
import { Coupon, couponStatus } from './coupon.entity.js';
import { amountOff } from './discount.js';
import { countUses } from './use-counts.js';

type Reason = 'unknown' | 'used' | 'expired' | 'below_minimum';

/** The coupons that the orders of one transaction name. Each order sees what the ones before it used. */
export class CouponWallet {
  private readonly used: Coupon[] = [];

  constructor(private readonly coupons: Map<string, Coupon>) {}

  /** What the coupon takes off, which is never more than the subtotal, or the refusal. */
  discountFor(couponId: string, customerId: string, subtotal: number, now: Date): number | Problem {
    const coupon = this.coupons.get(couponId);
    if (coupon?.customerId !== customerId) return refusal('unknown', 'You have no coupon with this id.');

    const { discount, minSubtotal, expiresAt } = coupon;
    const status = couponStatus(coupon, now);
    if (status === 'used') {
      return refusal(
        'used',
        'Another order uses this coupon. It comes back if that order is cancelled in full.',
      );
    }
    if (status === 'expired') {
      return refusal('expired', `This coupon expired at ${expiresAt!.toISOString()}. Order without it.`);
    }
    if (subtotal < minSubtotal) {
      const detail = `This coupon needs a subtotal of at least ${minSubtotal}, and the order's is ${subtotal}.`;
      return refusal('below_minimum', detail, { minSubtotal });
    }
    return amountOff(discount, subtotal);
  }

  /** For a coupon that `discountFor` has allowed. */
  use(couponId: string, orderId: string): void {
    const coupon = this.coupons.get(couponId);
    if (coupon?.orderId !== null) throw new Error(`The coupon ${couponId} is not there to be used.`);
    coupon.orderId = orderId;
    this.used.push(coupon);
  }

  async save(tx: Transaction): Promise<void> {
    const used = this.used.splice(0);
    if (used.length === 0) return;
    await tx.upsert(Coupon, used, ['orderId']);
    await countUses(
      tx,
      used.map(({ id }) => id),
      1,
    );
  }
}

function refusal(reason: Reason, detail: string, extra: object = {}): Problem {
  return new Problem(409, 'coupon_unavailable', detail, { reason, ...extra });
}
