import { id, pageQuery, text, time } from '@openrun/http';
import { z } from 'zod';
import { COMMENTER_ROLES } from './review.entities.js';

export const newReviewSchema = z.strictObject({ rating: z.int().min(1).max(5), text: text(5000) });
export type NewReview = z.output<typeof newReviewSchema>;

export const reviewChangesSchema = newReviewSchema
  .partial()
  .refine((changes) => Object.keys(changes).length > 0, 'must hold a rating, a text or both');
export type ReviewChanges = z.output<typeof reviewChangesSchema>;

export const newCommentSchema = z.strictObject({ text: text(1000) });
export type NewComment = z.output<typeof newCommentSchema>;

export const moderationSchema = z.strictObject({ hidden: z.boolean() });
export type Moderation = z.output<typeof moderationSchema>;

export const reviewsQuery = pageQuery.extend({ productId: id.optional(), hidden: z.stringbool().optional() });
export type ReviewsQuery = z.output<typeof reviewsQuery>;

export const commentsQuery = pageQuery.extend({ reviewId: id.optional(), hidden: z.stringbool().optional() });
export type CommentsQuery = z.output<typeof commentsQuery>;

const written = {
  id: z.string(),
  text: z.string().describe('Plain text, never markup.'),
  authorName: z.string().nullable().describe("The first letter of the author's name, then `**`."),
  authorId: z.string().optional().describe('Only on staff routes.'),
  hidden: z.boolean(),
  createdAt: time,
};

export const reviewSchema = z
  .object({
    ...written,
    productId: z.string(),
    rating: z.int(),
    commentCount: z.int(),
    editedAt: time.nullable(),
  })
  .meta({ id: 'Review' });
export type ReviewView = z.output<typeof reviewSchema>;

export const commentSchema = z
  .object({
    ...written,
    reviewId: z.string(),
    authorRole: z.enum(COMMENTER_ROLES).describe('`reviewer` is the author of the review.'),
  })
  .meta({ id: 'ReviewComment' });
export type CommentView = z.output<typeof commentSchema>;
