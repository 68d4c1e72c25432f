import type { Comment, Review } from './review.entities.js';
import type { CommentView, ReviewView } from './reviews.schemas.js';

/** A customer's id may be their email, so the public sees a masked name instead. */
export type Byline = Pick<ReviewView, 'authorName' | 'authorId'>;

export function mask(name: string | null | undefined): string | null {
  return name ? `${String.fromCodePoint(name.codePointAt(0)!)}**` : null;
}

export function toReviewView(review: Review, byline: Byline): ReviewView {
  const { id, productId, rating, text, status, commentCount, createdAt, editedAt } = review;
  return {
    id,
    productId,
    rating,
    text,
    ...byline,
    hidden: status !== 'published',
    commentCount,
    createdAt: createdAt.toISOString(),
    editedAt: editedAt?.toISOString() ?? null,
  };
}

export function toCommentView(comment: Comment, byline: Byline): CommentView {
  const { id, reviewId, text, authorRole, hidden, createdAt } = comment;
  return { id, reviewId, text, ...byline, authorRole, hidden, createdAt: createdAt.toISOString() };
}
