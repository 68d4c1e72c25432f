import { defineEvent } from '@openrun/database';
import { z } from 'zod';

export const ProductViewed = defineEvent({
  type: 'product.viewed',
  description:
    'A product was read, this many times in about a second on one instance. It skips the outbox, and may be lost.',
  schema: z.object({ productId: z.string(), count: z.int().positive() }),
  topic: 'views',
  key: ({ productId }) => productId,
});
