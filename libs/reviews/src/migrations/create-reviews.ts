import { TablesMigration } from '@openrun/database';

export class CreateReviews1798900800000 extends TablesMigration {
  protected readonly tables = {
    reviews: `
      id VARCHAR(36) NOT NULL PRIMARY KEY,
      product_id VARCHAR(36) NOT NULL,
      author_id VARCHAR(255) NOT NULL,
      rating INT NOT NULL CHECK (rating BETWEEN 1 AND 5),
      text TEXT NOT NULL,
      status VARCHAR(16) NOT NULL,
      comment_count INT NOT NULL,
      created_at DATETIME(3) NOT NULL,
      edited_at DATETIME(3) NULL,
      UNIQUE KEY one_per_product (author_id, product_id),
      KEY by_product (product_id, id),
      KEY by_status (status, id)`,
    review_comments: `
      id VARCHAR(36) NOT NULL PRIMARY KEY,
      review_id VARCHAR(36) NOT NULL,
      author_id VARCHAR(255) NOT NULL,
      author_role VARCHAR(16) NOT NULL,
      text TEXT NOT NULL,
      hidden BOOLEAN NOT NULL,
      created_at DATETIME(3) NOT NULL,
      KEY by_review (review_id, id),
      KEY by_author (author_id),
      KEY by_hidden (hidden, id)`,
  };
}
