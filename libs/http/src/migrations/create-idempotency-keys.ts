import { TablesMigration } from '@openrun/database';

export class CreateIdempotencyKeys1798900000000 extends TablesMigration {
  protected readonly tables = {
    idempotency_keys: `
      id VARCHAR(27) NOT NULL PRIMARY KEY,
      fingerprint VARCHAR(27) NOT NULL,
      resource_id VARCHAR(64) NOT NULL`,
  };
}
