import { money } from '@openrun/http';
import { z } from 'zod';

export const discountSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('fixed'), amount: money.min(1) }),
  z.strictObject({
    type: z.literal('percent'),
    percent: z.int().min(1).max(100),
    maxAmount: money.min(1).optional(),
  }),
]);

export type Discount = z.output<typeof discountSchema>;

/** Never more than the subtotal. A percentage rounds down, in BigInt because the product can pass 2^53. */
export function amountOff(discount: Discount, subtotal: number): number {
  if (discount.type === 'fixed') return Math.min(discount.amount, subtotal);
  const share = Number((BigInt(subtotal) * BigInt(discount.percent)) / 100n);
  return Math.min(share, discount.maxAmount ?? share);
}
