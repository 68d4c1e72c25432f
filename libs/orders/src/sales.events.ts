import { defineEvent, type EventDefinition } from '@openrun/database';
import { z } from 'zod';

const saleSchema = z.object({
  productId: z.string(),
  orderId: z.string(),
  quantity: z.int(),
  revenue: z
    .int()
    .describe(
      "The change in the product's revenue: after discounts, without shipping, negative for a refund.",
    ),
});

export type Sale = z.output<typeof saleSchema>;

/** One for each product of an order, so that all that concerns a product goes through one partition. */
function defineSaleEvent(type: string, description: string): EventDefinition<Sale> {
  return defineEvent({
    type,
    description,
    schema: saleSchema,
    topic: 'products',
    key: ({ productId }) => productId,
  });
}

export const ProductOrdered = defineSaleEvent('product.ordered', 'Units of a product were ordered.');
export const ProductPaid = defineSaleEvent('product.paid', 'Units of a product were paid for.');
export const ProductCancelled = defineSaleEvent(
  'product.cancelled',
  'Units of a product were cancelled, or their order expired.',
);
export const ProductReturned = defineSaleEvent(
  'product.returned',
  'Units of a product came back for a refund.',
);
