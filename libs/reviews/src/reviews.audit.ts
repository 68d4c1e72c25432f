import type { Invariant } from '@openrun/database';

export const reviewInvariants: Invariant[] = [
  {
    name: 'review_ratings',
    rule: "A product's rating is the count and the sum of its published reviews.",
    violations: `
      SELECT product_id AS productId, SUM(reviews) AS countOver, SUM(stars) AS sumOver
      FROM (SELECT product_id, count AS reviews, sum AS stars FROM product_ratings
            UNION ALL SELECT product_id, -1, -rating FROM reviews WHERE status = 'published') AS sides
      GROUP BY product_id HAVING countOver <> 0 OR sumOver <> 0`,
  },
  {
    name: 'review_comment_counts',
    rule: "A review's count of comments is those that are not hidden.",
    violations: `
      SELECT r.id AS reviewId, r.comment_count AS commentCount, c.shown
      FROM reviews r
      LEFT JOIN (SELECT review_id, SUM(NOT hidden) AS shown FROM review_comments GROUP BY review_id) c
        ON c.review_id = r.id
      WHERE r.comment_count <> COALESCE(c.shown, 0)`,
  },
  {
    name: 'review_comments_attached',
    rule: 'No comment outlives its review.',
    violations: `
      SELECT c.id AS commentId, c.review_id AS reviewId
      FROM review_comments c LEFT JOIN reviews r ON r.id = c.review_id AND r.status <> 'removed'
      WHERE r.id IS NULL`,
  },
];
