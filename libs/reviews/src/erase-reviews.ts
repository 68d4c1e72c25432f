import { Injectable } from '@nestjs/common';
import { BeforeCommit, type EventOf, type Transaction } from '@openrun/database';
import { CustomerErased } from '@openrun/http';
import { Review } from './review.entities.js';
import { Reviews } from './reviews.js';

@Injectable()
export class EraseReviews {
  constructor(private readonly reviews: Reviews) {}

  @BeforeCommit(CustomerErased)
  async erase(tx: Transaction, events: EventOf<typeof CustomerErased>[]): Promise<void> {
    const authorIds = events.map(({ data }) => data.customerId);
    const touched = await tx.query<{ id: string }>(
      'SELECT id FROM reviews WHERE author_id IN (?) UNION SELECT review_id FROM review_comments WHERE author_id IN (?)',
      [authorIds, authorIds],
    );
    const ids = touched.map(({ id }) => id);
    if (ids.length === 0) return;
    const locked = await tx.lock(Review, ids);

    await tx.execute('DELETE FROM review_comments WHERE author_id IN (?) AND review_id IN (?)', [
      authorIds,
      ids,
    ]);
    await tx.execute(
      `UPDATE reviews
       SET comment_count = (SELECT COUNT(*) FROM review_comments WHERE review_id = reviews.id AND NOT hidden)
       WHERE id IN (?)`,
      [ids],
    );
    await this.reviews.deleteLocked(
      tx,
      [...locked.values()].filter(({ authorId }) => authorIds.includes(authorId)),
    );
  }
}
