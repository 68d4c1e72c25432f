import { Injectable } from '@nestjs/common';
import { Transactions, type Transaction } from '@openrun/database';
import { notFound } from '@openrun/http';
import { Comment, Review } from './review.entities.js';

/** Changes to comments that exist. */
@Injectable()
export class Comments {
  constructor(private readonly transactions: Transactions) {}

  delete(commentId: string, authorId: string): Promise<void> {
    return this.transactions.run(async (tx) => {
      const comment = await lockComment(tx, commentId);
      if (comment.authorId !== authorId) throw notFound('comment');
      await tx.manager.delete(Comment, commentId);
      if (!comment.hidden) await count(tx, comment, -1);
    });
  }

  setHidden(commentId: string, hidden: boolean): Promise<Comment> {
    return this.transactions.run(async (tx) => {
      const comment = await lockComment(tx, commentId);
      if (comment.hidden === hidden) return comment;
      await tx.manager.update(Comment, commentId, { hidden });
      await count(tx, comment, hidden ? -1 : 1);
      return { ...comment, hidden };
    });
  }
}

/** Reads twice: once to learn which review to lock, and again under that lock. */
async function lockComment(tx: Transaction, commentId: string): Promise<Comment> {
  const [seen] = await tx.find(Comment, [commentId]);
  if (seen) await tx.lock(Review, [seen.reviewId]);
  const [comment] = await tx.find(Comment, [commentId]);
  if (!seen || !comment) throw notFound('comment');
  return comment;
}

async function count(tx: Transaction, { reviewId }: Comment, change: number): Promise<void> {
  await tx.execute('UPDATE reviews SET comment_count = comment_count + ? WHERE id = ?', [change, reviewId]);
}
