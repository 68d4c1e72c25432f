import { TablesMigration } from '@openrun/database';

export class CreateLikes1798900310000 extends TablesMigration {
  protected readonly tables = {
    product_likes: `
      customer_id VARCHAR(255) NOT NULL,
      product_id VARCHAR(36) NOT NULL,
      like_id VARCHAR(36) NULL,
      liked_at DATETIME(3) NULL,
      PRIMARY KEY (customer_id, product_id),
      KEY by_time (customer_id, like_id)`,
  };
}
