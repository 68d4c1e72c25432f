import { defineEvent } from '@openrun/database';
import { z } from 'zod';

export const ProductEdited = defineEvent({
  type: 'product.edited',
  description: 'Staff added a product, or changed it or its stock.',
  schema: z.object({ productId: z.string() }),
  key: ({ productId }) => productId,
});

export const ProductsImported = defineEvent({
  type: 'products.imported',
  description: 'A file added or changed products.',
  schema: z.object({ created: z.int(), updated: z.int() }),
  key: () => 'catalog',
});
