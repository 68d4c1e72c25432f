import { defineEvent } from '@openrun/database';
import { z } from 'zod';

export const ReviewCommented = defineEvent({
  type: 'review.commented',
  description: 'Someone commented on a review, perhaps its own author.',
  topic: 'reviews',
  schema: z.object({
    reviewId: z.string(),
    commentId: z.string(),
    productId: z.string(),
    authorId: z.string().describe('Who wrote the review.'),
    commenterId: z.string(),
  }),
  key: ({ reviewId }) => reviewId,
});
