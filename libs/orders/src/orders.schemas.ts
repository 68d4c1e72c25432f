import { id, pageQuery, text, time, timeInput } from '@openrun/http';
import { z } from 'zod';
import { ORDER_STATUSES } from './order.entities.js';
import type { Units } from './order-rules.js';

/** With the highest price, these keep every total below 2^53. */
const MAX_LINES = 100;
const MAX_QUANTITY = 5000;

/** A product that is named twice gets one line, with the quantities added. */
export const unitsSchema = z
  .array(z.strictObject({ productId: id, quantity: z.int().min(1).max(MAX_QUANTITY) }))
  .min(1)
  .max(MAX_LINES)
  .transform((items): Units[] => {
    const quantities = new Map<string, number>();
    for (const { productId, quantity } of items)
      quantities.set(productId, (quantities.get(productId) ?? 0) + quantity);
    return Array.from(quantities, ([productId, quantity]) => ({ productId, quantity }));
  });

export const addressSchema = z.strictObject({
  name: text(100).describe('The recipient.'),
  phone: text(40).optional(),
  line1: text(200),
  line2: text(200).or(z.literal('')).optional(),
  city: text(100).optional(),
  region: text(100).optional(),
  postalCode: text(20).optional(),
  country: text(60).optional(),
});

export const cartSchema = z.strictObject({
  items: unitsSchema,
  couponId: id.nullish(),
  shippingAddress: addressSchema.nullish(),
  expectedTotal: z
    .int()
    .min(0)
    .nullish()
    .describe('The total that the customer saw. Any other is refused as price_changed.'),
});
export type Cart = z.output<typeof cartSchema>;

export const quoteSchema = z.object({
  items: z.array(
    z.object({
      productId: z.string(),
      name: z.string(),
      unitPrice: z.int(),
      quantity: z.int(),
      discount: z.int(),
    }),
  ),
  currency: z.string(),
  subtotal: z.int(),
  discount: z.int(),
  shippingFee: z.int(),
  total: z.int(),
});
export type Quote = z.output<typeof quoteSchema>;

export const cancellationSchema = z
  .strictObject({
    items: unitsSchema.optional().describe('Without it, all that has not shipped.'),
    reason: text(500).optional(),
  })
  .default({});
export type Cancellation = z.output<typeof cancellationSchema>;

export const orderQuery = pageQuery.extend({ status: z.enum(ORDER_STATUSES).optional() });

export const staffOrderQuery = orderQuery.extend({
  customerId: z.string().max(255).optional(),
  productId: id.optional(),
  from: timeInput.optional().describe('Placed at or after this time.'),
  to: timeInput.optional().describe('Placed before this time.'),
});
export type OrderQuery = z.output<typeof staffOrderQuery>;

export const timelineEntrySchema = z
  .object({
    type: z.string(),
    at: time,
    actor: z.enum(['customer', 'staff', 'system']),
    staffId: z.string().optional().describe('Shown to staff only.'),
    detail: z.record(z.string(), z.unknown()),
  })
  .meta({ id: 'TimelineEntry' });
export type TimelineEntryView = z.output<typeof timelineEntrySchema>;
