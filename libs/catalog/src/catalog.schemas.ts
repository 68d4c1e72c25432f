import { money, pageQuery, text, time, timeInput } from '@openrun/http';
import { z } from 'zod';
import { isOnSale, type Product } from './product.entity.js';
import { MOVEMENT_KINDS, type StockMovement } from './stock-movement.entity.js';

export const MAX_STOCK = 1_000_000_000;
export const MAX_PER_CUSTOMER = 1_000_000;

export const editable = z.strictObject({
  sku: text(64),
  name: text(200),
  price: money,
  maxPerCustomer: z
    .int()
    .min(1)
    .max(MAX_PER_CUSTOMER)
    .nullish()
    .describe("Over all of a customer's orders, less cancellations."),
  saleStartsAt: timeInput.nullish(),
  saleEndsAt: timeInput.nullish(),
});

export const newProductSchema = editable.extend({ stock: z.int().min(0).max(MAX_STOCK) });
export type NewProduct = z.output<typeof newProductSchema>;

export const productChangesSchema = editable
  .extend({
    archived: z.boolean().describe('An archived product is hidden from customers and cannot be ordered.'),
    stock: z.never('changes through POST /v1/admin/products/{id}/stock-adjustments'),
  })
  .partial();
export type ProductChanges = z.output<typeof productChangesSchema>;

export const adjustmentSchema = z.strictObject({
  delta: z
    .int()
    .min(-MAX_STOCK)
    .max(MAX_STOCK)
    .refine((delta) => delta !== 0, 'must not be 0'),
  reason: text(500),
});
export type Adjustment = z.output<typeof adjustmentSchema>;

export const productQuery = pageQuery.extend({
  q: z
    .string()
    .trim()
    .max(200)
    .optional()
    .describe('Words that the name must hold, in any letter case, or a whole sku.'),
});

export const staffProductQuery = productQuery.extend({ archived: z.stringbool().optional() });
export type ProductQuery = z.output<typeof staffProductQuery>;

export const productSchema = z
  .object({
    id: z.string(),
    sku: z.string(),
    name: z.string(),
    price: money,
    stock: z.int(),
    maxPerCustomer: z.int().nullable(),
    saleStartsAt: time.nullable(),
    saleEndsAt: time.nullable(),
    onSale: z.boolean(),
    archived: z.boolean(),
    rating: z.object({ count: z.int(), average: z.number().nullable() }),
    createdAt: time,
  })
  .meta({ id: 'Product' });
export type ProductView = z.output<typeof productSchema>;

export function toProductView(product: Product, { count, sum } = { count: 0, sum: 0 }): ProductView {
  const { id, sku, name, price, stock, maxPerCustomer, archived } = product;
  return {
    id,
    sku,
    name,
    price,
    stock,
    maxPerCustomer,
    saleStartsAt: product.saleStartsAt?.toISOString() ?? null,
    saleEndsAt: product.saleEndsAt?.toISOString() ?? null,
    onSale: isOnSale(product, new Date()),
    archived,
    rating: { count, average: count ? Math.round((sum / count) * 100) / 100 : null },
    createdAt: product.createdAt.toISOString(),
  };
}

export const movementSchema = z
  .object({
    id: z.string(),
    delta: z.int(),
    kind: z.enum(MOVEMENT_KINDS),
    reference: z.string().describe('The order or claim behind it, or the staff member who made it.'),
    note: z.string().nullable(),
    createdAt: time,
  })
  .meta({ id: 'StockMovement' });
export type MovementView = z.output<typeof movementSchema>;

export function toMovementView({ id, delta, kind, reference, note, createdAt }: StockMovement): MovementView {
  return { id: String(id), delta, kind, reference, note, createdAt: createdAt.toISOString() };
}
