import { TablesMigration } from '@openrun/database';

export class CreateFailureActions1798900150000 extends TablesMigration {
  protected readonly tables = {
    failure_actions: `
      id VARCHAR(36) NOT NULL PRIMARY KEY,
      action VARCHAR(16) NOT NULL,
      job_id VARCHAR(64) NOT NULL,
      kind VARCHAR(64) NOT NULL,
      actor VARCHAR(255) NOT NULL,
      via VARCHAR(8) NOT NULL,
      reason VARCHAR(500) NULL,
      created_at DATETIME(3) NOT NULL,
      KEY by_job (job_id),
      KEY by_age (created_at)`,
  };
}
