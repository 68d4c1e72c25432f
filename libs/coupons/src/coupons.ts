import { Injectable } from '@nestjs/common';
import type { Sql, Transaction } from '@openrun/database';
import { CouponWallet } from './coupon-wallet.js';
import { Coupon } from './coupon.entity.js';
import { countUses } from './use-counts.js';

/** Coupons as orders see them. They are locked after orders and products, and their campaigns are left alone. */
@Injectable()
export class Coupons {
  /** Locks the coupons, ids ascending. */
  async lock(tx: Transaction, couponIds: string[]): Promise<CouponWallet> {
    return new CouponWallet(await tx.lock(Coupon, couponIds));
  }

  /** The same without locks, for a quote. */
  async read(sql: Sql, couponIds: string[]): Promise<CouponWallet> {
    const coupons = await sql.find(Coupon, couponIds);
    return new CouponWallet(new Map(coupons.map((coupon) => [coupon.id, coupon])));
  }

  /** Gives back the coupons of orders that the transaction has locked and is ending. They keep their expiry. */
  async restore(tx: Transaction, couponIds: string[]): Promise<void> {
    if (couponIds.length === 0) return;
    await tx.post('UPDATE coupons FORCE INDEX (PRIMARY) SET order_id = NULL WHERE id IN (?)', [couponIds]);
    await countUses(tx, couponIds, -1);
  }
}
