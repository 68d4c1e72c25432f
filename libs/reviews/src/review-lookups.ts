import { Injectable } from '@nestjs/common';
import { Product } from '@openrun/catalog';
import { Database } from '@openrun/database';
import { notFound, toPage, type Page, type PageQuery } from '@openrun/http';
import { Accounts } from '@openrun/identity';
import { In, LessThan, MoreThan, type FindOptionsWhere } from 'typeorm';
import { Comment, Review } from './review.entities.js';
import type { CommentsQuery, CommentView, ReviewsQuery, ReviewView } from './reviews.schemas.js';
import { mask, toCommentView, toReviewView, type Byline } from './reviews.views.js';

type Audience = 'public' | 'staff';

@Injectable()
export class ReviewLookups {
  constructor(
    private readonly database: Database,
    private readonly accounts: Accounts,
  ) {}

  async ofProduct(productId: string, query: PageQuery): Promise<Page<ReviewView>> {
    const [product] = await this.database.find(Product, [productId]);
    if (!product || product.archived) throw notFound('product');
    return this.reviews({ productId, status: 'published' }, query, 'public');
  }

  byAuthor(authorId: string, query: PageQuery): Promise<Page<ReviewView>> {
    return this.reviews({ authorId, status: In(['published', 'hidden']) }, query, 'public');
  }

  reviewsForStaff({ productId, hidden, ...query }: ReviewsQuery): Promise<Page<ReviewView>> {
    const statuses = hidden === undefined ? ['published', 'hidden'] : [hidden ? 'hidden' : 'published'];
    return this.reviews({ ...(productId && { productId }), status: In(statuses) }, query, 'staff');
  }

  async commentsOn(reviewId: string, query: PageQuery): Promise<Page<CommentView>> {
    const [review] = await this.database.find(Review, [reviewId]);
    if (review?.status !== 'published') throw notFound('review');
    return this.comments({ reviewId, hidden: false }, query, 'ASC', 'public');
  }

  commentsForStaff({ limit, cursor, ...filters }: CommentsQuery): Promise<Page<CommentView>> {
    return this.comments(filters, { limit, cursor }, 'DESC', 'staff');
  }

  async presentReview(review: Review, audience: Audience = 'public'): Promise<ReviewView> {
    return (await this.present([review], toReviewView, audience))[0]!;
  }

  async presentComment(comment: Comment, audience: Audience = 'public'): Promise<CommentView> {
    return (await this.present([comment], toCommentView, audience))[0]!;
  }

  private async reviews(
    where: FindOptionsWhere<Review>,
    { cursor, limit }: PageQuery,
    audience: Audience,
  ): Promise<Page<ReviewView>> {
    const rows = await this.database.manager.find(Review, {
      where: { ...where, ...(cursor && { id: LessThan(cursor[0]!) }) },
      order: { id: 'DESC' },
      take: limit + 1,
    });
    return toPage(await this.present(rows, toReviewView, audience), limit, ({ id }) => [id]);
  }

  private async comments(
    where: FindOptionsWhere<Comment>,
    { cursor, limit }: PageQuery,
    direction: 'ASC' | 'DESC',
    audience: Audience,
  ): Promise<Page<CommentView>> {
    const beyond = direction === 'ASC' ? MoreThan : LessThan;
    const rows = await this.database.manager.find(Comment, {
      where: { ...where, ...(cursor && { id: beyond(cursor[0]!) }) },
      order: { id: direction },
      take: limit + 1,
    });
    return toPage(await this.present(rows, toCommentView, audience), limit, ({ id }) => [id]);
  }

  private async present<Row extends { authorId: string }, View>(
    rows: Row[],
    toView: (row: Row, byline: Byline) => View,
    audience: Audience,
  ): Promise<View[]> {
    const contacts = await this.accounts.contactsOf(
      this.database,
      rows.map(({ authorId }) => authorId),
    );
    return rows.map((row) =>
      toView(row, {
        authorName: mask(contacts.get(row.authorId)?.name),
        ...(audience === 'staff' && { authorId: row.authorId }),
      }),
    );
  }
}
