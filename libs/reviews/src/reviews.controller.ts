import { Body, Controller, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  Caller,
  MaybeIdempotent,
  pageOf,
  pageQuery,
  Route,
  type IdempotentRequest,
  type Page,
  type PageQuery,
} from '@openrun/http';
import { Comments } from './comments.js';
import { PostComments } from './post-comments.js';
import { ReviewLookups } from './review-lookups.js';
import { Reviews } from './reviews.js';
import {
  commentSchema,
  newCommentSchema,
  newReviewSchema,
  reviewChangesSchema,
  reviewSchema,
  type CommentView,
  type NewComment,
  type NewReview,
  type ReviewChanges,
  type ReviewView,
} from './reviews.schemas.js';

@ApiTags('Reviews')
@Controller('v1')
export class ReviewsController {
  constructor(
    private readonly reviews: Reviews,
    private readonly postComments: PostComments,
    private readonly comments: Comments,
    private readonly lookups: ReviewLookups,
  ) {}

  @Get('products/:id/reviews')
  @Route("List a product's reviews, newest first", { public: true, returns: pageOf(reviewSchema) })
  list(@Param('id') id: string, @Query({ schema: pageQuery }) query: PageQuery): Promise<Page<ReviewView>> {
    return this.lookups.ofProduct(id, query);
  }

  @Post('products/:id/reviews')
  @Route('Review a product that you paid for', {
    status: 201,
    returns: reviewSchema,
    refusals: { 403: ['not_purchased'], 409: ['already_reviewed', 'review_hidden'] },
  })
  async write(
    @Caller() caller: Caller,
    @Param('id') id: string,
    @Body({ schema: newReviewSchema }) fields: NewReview,
  ): Promise<ReviewView> {
    return this.lookups.presentReview(await this.reviews.write(id, caller.id, fields));
  }

  @Get('me/reviews')
  @Route('List your reviews, hidden ones too, newest first', { returns: pageOf(reviewSchema) })
  listOwn(
    @Caller() caller: Caller,
    @Query({ schema: pageQuery }) query: PageQuery,
  ): Promise<Page<ReviewView>> {
    return this.lookups.byAuthor(caller.id, query);
  }

  @Patch('reviews/:id')
  @Route('Edit your review', { returns: reviewSchema })
  async edit(
    @Caller() caller: Caller,
    @Param('id') id: string,
    @Body({ schema: reviewChangesSchema }) changes: ReviewChanges,
  ): Promise<ReviewView> {
    return this.lookups.presentReview(await this.reviews.edit(id, caller.id, changes));
  }

  @Delete('reviews/:id')
  @Route('Delete your review and its comments', { status: 204 })
  delete(@Caller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.reviews.delete(id, caller.id);
  }

  @Get('reviews/:id/comments')
  @Route("List a review's comments, oldest first", { public: true, returns: pageOf(commentSchema) })
  listComments(
    @Param('id') id: string,
    @Query({ schema: pageQuery }) query: PageQuery,
  ): Promise<Page<CommentView>> {
    return this.lookups.commentsOn(id, query);
  }

  @Post('reviews/:id/comments')
  @Route('Comment on a review', {
    status: 201,
    returns: commentSchema,
    refusals: { 422: ['idempotency_key_reused'] },
  })
  async comment(
    @Caller() caller: Caller,
    @Param('id') reviewId: string,
    @Body({ schema: newCommentSchema }) { text }: NewComment,
    @MaybeIdempotent() request: IdempotentRequest | undefined,
  ): Promise<CommentView> {
    return this.lookups.presentComment(await this.postComments.post({ reviewId, caller, text, request }));
  }

  @Delete('review-comments/:id')
  @Route('Delete your comment', { status: 204 })
  deleteComment(@Caller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.comments.delete(id, caller.id);
  }
}
