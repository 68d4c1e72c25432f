import { Module } from '@nestjs/common';
import { CatalogModule } from '@openrun/catalog';
import { DatabaseModule } from '@openrun/database';
import { IdentityModule } from '@openrun/identity';
import { OrdersModule } from '@openrun/orders';
import { Comments } from './comments.js';
import { EraseReviews } from './erase-reviews.js';
import { CreateReviews1798900800000 } from './migrations/create-reviews.js';
import { PostComments } from './post-comments.js';
import { ReviewLookups } from './review-lookups.js';
import { Comment, Review } from './review.entities.js';
import { reviewInvariants } from './reviews.audit.js';
import { ReviewsController } from './reviews.controller.js';
import { Reviews } from './reviews.js';
import { StaffReviewsController } from './staff-reviews.controller.js';

@Module({
  imports: [
    DatabaseModule.forFeature({
      entities: [Review, Comment],
      migrations: [CreateReviews1798900800000],
      invariants: reviewInvariants,
    }),
    CatalogModule,
    IdentityModule,
    OrdersModule,
  ],
  controllers: [ReviewsController, StaffReviewsController],
  providers: [Comments, EraseReviews, PostComments, ReviewLookups, Reviews],
})
export class ReviewsModule {}
