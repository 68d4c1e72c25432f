import { TablesMigration } from '@openrun/database';

/** No foreign keys: checking one takes a shared lock on the campaign's row, which a rush keeps busy. */
export class CreateCoupons1798900400000 extends TablesMigration {
  protected readonly tables = {
    coupon_campaigns: `
      id VARCHAR(36) NOT NULL PRIMARY KEY,
      name VARCHAR(200) NOT NULL,
      quantity INT UNSIGNED NOT NULL,
      discount VARCHAR(100) NOT NULL,
      min_subtotal BIGINT UNSIGNED NOT NULL,
      opens_at DATETIME(3) NULL,
      closes_at DATETIME(3) NULL,
      expires_at DATETIME(3) NULL,
      closed_at DATETIME(3) NULL,
      accepted BIGINT UNSIGNED NOT NULL,
      decided BIGINT UNSIGNED NOT NULL,
      created_at DATETIME(3) NOT NULL`,
    coupon_requests: `
      id VARCHAR(36) NOT NULL PRIMARY KEY,
      campaign_id VARCHAR(36) NOT NULL,
      customer_id VARCHAR(255) NOT NULL,
      ticket BIGINT UNSIGNED NOT NULL,
      created_at DATETIME(3) NOT NULL,
      UNIQUE KEY one_per_customer (campaign_id, customer_id),
      UNIQUE KEY in_order (campaign_id, ticket)`,
    coupons: `
      id VARCHAR(36) NOT NULL PRIMARY KEY,
      campaign_id VARCHAR(36) NOT NULL,
      customer_id VARCHAR(255) NOT NULL,
      discount VARCHAR(100) NOT NULL,
      min_subtotal BIGINT UNSIGNED NOT NULL,
      expires_at DATETIME(3) NULL,
      order_id VARCHAR(36) NULL,
      issued_at DATETIME(3) NOT NULL,
      KEY by_customer (customer_id, id)`,
    coupon_use_counts: `
      campaign_id VARCHAR(36) NOT NULL,
      stripe TINYINT UNSIGNED NOT NULL,
      used INT NOT NULL,
      PRIMARY KEY (campaign_id, stripe)`,
  };
}
