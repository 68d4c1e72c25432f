import type { ProductRating } from '@openrun/catalog';
import type { Review } from './review.entities.js';

type Rated = Pick<Review, 'rating' | 'status'>;

/** What a review's change does to its product's rating, in which only published reviews count. */
export function ratingChange(productId: string, before: Rated | null, after: Rated | null): ProductRating {
  const [was, is] = [starsOf(before), starsOf(after)];
  return { productId, count: Math.sign(is) - Math.sign(was), sum: is - was };
}

function starsOf(review: Rated | null): number {
  return review?.status === 'published' ? review.rating : 0;
}
