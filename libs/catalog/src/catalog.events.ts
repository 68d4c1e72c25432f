import { defineEvent } from '@openrun/database';
import { z } from 'zod';

export const ProductEdited = defineEvent({
  type: 'product.edited',
  description: 'Staff added a product, or changed it or its stock.',
  schema: z.object({ productId: z.string() }),
  key: ({ productId }) => productId,
});
