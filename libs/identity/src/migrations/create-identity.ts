import { TablesMigration } from '@openrun/database';

export class CreateIdentity1798900200000 extends TablesMigration {
  protected readonly tables = {
    accounts: `
      id VARCHAR(255) NOT NULL PRIMARY KEY,
      role VARCHAR(16) NOT NULL,
      login VARCHAR(254) NULL,
      password_hash VARCHAR(255) NULL,
      reset_digest VARCHAR(43) NULL,
      reset_expires_at DATETIME(3) NULL,
      name VARCHAR(100) NULL,
      email VARCHAR(254) NULL,
      phone VARCHAR(20) NULL,
      locale VARCHAR(8) NOT NULL,
      email_notices BOOLEAN NOT NULL,
      alimtalk_notices BOOLEAN NOT NULL,
      position VARCHAR(36) NOT NULL,
      KEY by_position (position),
      UNIQUE KEY by_login (login),
      UNIQUE KEY by_reset (reset_digest),
      KEY by_email (email, position),
      KEY by_phone (phone, position)`,
    sessions: `
      id VARCHAR(43) NOT NULL PRIMARY KEY,
      account_id VARCHAR(255) NOT NULL,
      token_digest VARCHAR(43) NOT NULL,
      expires_at DATETIME(3) NOT NULL,
      KEY by_account (account_id),
      KEY by_expiry (expires_at)`,
    login_attempts: `
      subject VARCHAR(43) NOT NULL,
      source VARCHAR(43) NOT NULL,
      attempts INT NOT NULL,
      expires_at DATETIME(3) NOT NULL,
      PRIMARY KEY (subject, source),
      KEY by_expiry (expires_at)`,
  };
}
