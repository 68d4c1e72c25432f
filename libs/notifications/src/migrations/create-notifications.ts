import { TablesMigration } from '@openrun/database';

export class CreateNotifications1798901000000 extends TablesMigration {
  protected readonly tables = {
    notices: `
      id VARCHAR(36) NOT NULL PRIMARY KEY,
      customer_id VARCHAR(255) NULL,
      type VARCHAR(32) NOT NULL,
      order_id VARCHAR(36) NULL,
      bulk_id VARCHAR(36) NULL,
      facts TEXT NOT NULL,
      read_at DATETIME(3) NULL,
      created_at DATETIME(3) NOT NULL,
      KEY by_customer (customer_id, id)`,
    notice_deliveries: `
      notice_id VARCHAR(36) NOT NULL,
      channel VARCHAR(16) NOT NULL,
      bulk_id VARCHAR(36) NULL,
      status VARCHAR(16) NOT NULL,
      job_id VARCHAR(36) NULL,
      attempts INT NOT NULL,
      resends INT NOT NULL,
      cause VARCHAR(500) NULL,
      provider_id VARCHAR(100) NULL,
      updated_at DATETIME(3) NOT NULL,
      PRIMARY KEY (notice_id, channel),
      KEY by_status (status, notice_id)`,
    bulk_notices: `
      id VARCHAR(36) NOT NULL PRIMARY KEY,
      title VARCHAR(200) NOT NULL,
      text TEXT NOT NULL,
      product_id VARCHAR(36) NULL,
      channels VARCHAR(100) NOT NULL,
      staff_id VARCHAR(255) NOT NULL,
      reached VARCHAR(255) NULL,
      recipients INT NOT NULL,
      pending INT NOT NULL,
      sent INT NOT NULL,
      failed INT NOT NULL,
      skipped INT NOT NULL,
      cancelled_at DATETIME(3) NULL,
      created_at DATETIME(3) NOT NULL`,
  };
}
