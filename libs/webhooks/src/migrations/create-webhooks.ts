import { TablesMigration } from '@openrun/database';

export class CreateWebhooks1798901100000 extends TablesMigration {
  protected readonly tables = {
    webhook_endpoints: `
      id VARCHAR(36) NOT NULL PRIMARY KEY,
      slot INT NOT NULL,
      url VARCHAR(2000) NOT NULL,
      description VARCHAR(200) NULL,
      event_types TEXT NOT NULL,
      enabled BOOLEAN NOT NULL,
      secret VARCHAR(64) NOT NULL,
      old_secret VARCHAR(64) NULL,
      old_secret_expires_at DATETIME(3) NULL,
      failing_since DATETIME(3) NULL,
      created_at DATETIME(3) NOT NULL,
      UNIQUE KEY one_per_slot (slot)`,
    webhook_deliveries: `
      id VARCHAR(36) NOT NULL PRIMARY KEY,
      endpoint_id VARCHAR(36) NOT NULL,
      event_id VARCHAR(64) NOT NULL,
      event_type VARCHAR(64) NOT NULL,
      body MEDIUMTEXT NOT NULL,
      status VARCHAR(16) NOT NULL,
      job_id VARCHAR(36) NOT NULL,
      failures INT NOT NULL,
      attempts TEXT NOT NULL,
      created_at DATETIME(3) NOT NULL,
      updated_at DATETIME(3) NOT NULL,
      KEY by_endpoint (endpoint_id, status, id),
      KEY by_age (updated_at)`,
  };
}
