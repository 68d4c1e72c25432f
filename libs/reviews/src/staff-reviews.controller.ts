import { Body, Controller, Get, Param, Patch, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { pageOf, Route, type Page } from '@openrun/http';
import { Comments } from './comments.js';
import { ReviewLookups } from './review-lookups.js';
import { Reviews } from './reviews.js';
import {
  commentSchema,
  commentsQuery,
  moderationSchema,
  reviewSchema,
  reviewsQuery,
  type CommentsQuery,
  type CommentView,
  type Moderation,
  type ReviewsQuery,
  type ReviewView,
} from './reviews.schemas.js';

@ApiTags('Reviews')
@Controller('v1/admin')
export class StaffReviewsController {
  constructor(
    private readonly reviews: Reviews,
    private readonly comments: Comments,
    private readonly lookups: ReviewLookups,
  ) {}

  @Get('reviews')
  @Route('List reviews, hidden ones too, newest first', { returns: pageOf(reviewSchema) })
  list(@Query({ schema: reviewsQuery }) query: ReviewsQuery): Promise<Page<ReviewView>> {
    return this.lookups.reviewsForStaff(query);
  }

  @Patch('reviews/:id')
  @Route('Hide a review, or show it again', { returns: reviewSchema })
  async moderate(
    @Param('id') id: string,
    @Body({ schema: moderationSchema }) { hidden }: Moderation,
  ): Promise<ReviewView> {
    return this.lookups.presentReview(await this.reviews.setHidden(id, hidden), 'staff');
  }

  @Get('review-comments')
  @Route('List comments, hidden ones too, newest first', { returns: pageOf(commentSchema) })
  listComments(@Query({ schema: commentsQuery }) query: CommentsQuery): Promise<Page<CommentView>> {
    return this.lookups.commentsForStaff(query);
  }

  @Patch('review-comments/:id')
  @Route('Hide a comment, or show it again', { returns: commentSchema })
  async moderateComment(
    @Param('id') id: string,
    @Body({ schema: moderationSchema }) { hidden }: Moderation,
  ): Promise<CommentView> {
    return this.lookups.presentComment(await this.comments.setHidden(id, hidden), 'staff');
  }
}
