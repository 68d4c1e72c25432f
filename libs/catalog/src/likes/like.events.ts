import { defineEvent, type EventDefinition } from '@openrun/database';
import { z } from 'zod';

/** It does not say whose like it is, so erasing a customer leaves nothing of their tastes on the topic. */
function defineLikeEvent(type: string, description: string): EventDefinition<{ productId: string }> {
  return defineEvent({
    type,
    description,
    schema: z.object({ productId: z.string() }),
    topic: 'products',
    key: ({ productId }) => productId,
  });
}

export const ProductLiked = defineLikeEvent('product.liked', 'A customer began to like a product.');
export const ProductUnliked = defineLikeEvent(
  'product.unliked',
  'A like was taken back, or its customer was erased.',
);
