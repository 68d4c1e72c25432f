import { Injectable } from '@nestjs/common';
import { Product, Ratings } from '@openrun/catalog';
import { newId, Transactions, type Transaction } from '@openrun/database';
import { notFound, Problem } from '@openrun/http';
import { Orders } from '@openrun/orders';
import { ratingChange } from './rating-change.js';
import { Review } from './review.entities.js';
import type { NewReview, ReviewChanges } from './reviews.schemas.js';

/** Changes to reviews. Each changes the product's rating in the same transaction. */
@Injectable()
export class Reviews {
  constructor(
    private readonly transactions: Transactions,
    private readonly orders: Orders,
    private readonly ratings: Ratings,
  ) {}

  write(productId: string, authorId: string, fields: NewReview): Promise<Review> {
    return this.transactions.run(async (tx) => {
      await this.assertMayReview(tx, productId, authorId);
      const review: Review = {
        id: newId(),
        productId,
        authorId,
        ...fields,
        status: 'published',
        commentCount: 0,
        createdAt: new Date(),
        editedAt: null,
      };
      await tx.insert(Review, [review]);
      await this.ratings.add(tx, [ratingChange(productId, null, review)]);
      return review;
    });
  }

  edit(reviewId: string, authorId: string, changes: ReviewChanges): Promise<Review> {
    return this.transactions.run(async (tx) =>
      this.change(tx, await lockReview(tx, reviewId, authorId), { ...changes, editedAt: new Date() }),
    );
  }

  setHidden(reviewId: string, hidden: boolean): Promise<Review> {
    return this.transactions.run(async (tx) =>
      this.change(tx, await lockReview(tx, reviewId), { status: hidden ? 'hidden' : 'published' }),
    );
  }

  delete(reviewId: string, authorId: string): Promise<void> {
    return this.transactions.run(async (tx) => {
      const review = await lockReview(tx, reviewId, authorId);
      if (review.status === 'published') return this.deleteLocked(tx, [review]);
      await tx.execute('DELETE FROM review_comments WHERE review_id = ?', [reviewId]);
      await this.change(tx, review, { status: 'removed', text: '', commentCount: 0 });
    });
  }

  async deleteLocked(tx: Transaction, reviews: Review[]): Promise<void> {
    if (reviews.length === 0) return;
    const ids = reviews.map(({ id }) => id);
    await tx.execute('DELETE FROM review_comments WHERE review_id IN (?)', [ids]);
    await tx.execute('DELETE FROM reviews WHERE id IN (?)', [ids]);
    await this.ratings.add(
      tx,
      reviews.map((review) => ratingChange(review.productId, review, null)),
    );
  }

  private async change(tx: Transaction, before: Review, changes: Partial<Review>): Promise<Review> {
    const after = { ...before, ...changes };
    await tx.manager.update(Review, before.id, changes);
    await this.ratings.add(tx, [ratingChange(before.productId, before, after)]);
    return after;
  }

  private async assertMayReview(tx: Transaction, productId: string, authorId: string): Promise<void> {
    const [product] = await tx.find(Product, [productId]);
    if (!product || product.archived) throw notFound('product');

    const earlier = await tx.manager.findOneBy(Review, { authorId, productId });
    if (earlier?.status === 'removed')
      throw new Problem(
        409,
        'review_hidden',
        'Staff hid your review of this product, so you cannot write another.',
      );
    if (earlier) {
      const detail = 'You have already reviewed this product. Edit that review instead.';
      throw new Problem(409, 'already_reviewed', detail, { reviewId: earlier.id });
    }
    if (!(await this.orders.hasBought(tx, authorId, productId)))
      throw new Problem(403, 'not_purchased', 'Only a customer who paid for this product can review it.');
  }
}

/** With an `authorId`, only their own. */
async function lockReview(tx: Transaction, reviewId: string, authorId?: string): Promise<Review> {
  const review = (await tx.lock(Review, [reviewId])).get(reviewId);
  if (!review || review.status === 'removed' || (authorId && review.authorId !== authorId))
    throw notFound('review');
  return review;
}
