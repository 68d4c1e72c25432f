import { TablesMigration } from '@openrun/database';
import type { QueryRunner } from 'typeorm';

export class CreateChat1798900900000 extends TablesMigration {
  protected readonly tables = {
    chat_rooms: `
      id VARCHAR(36) NOT NULL PRIMARY KEY,
      customer_id VARCHAR(255) NOT NULL,
      last_seq INT NOT NULL,
      customer_read_seq INT NOT NULL,
      staff_read_seq INT NOT NULL,
      last_activity_at DATETIME(3) NOT NULL,
      created_at DATETIME(3) NOT NULL,
      KEY by_customer (customer_id, last_activity_at, id)`,
    chat_messages: `
      room_id VARCHAR(36) NOT NULL,
      seq INT NOT NULL,
      sender VARCHAR(8) NOT NULL,
      staff_id VARCHAR(255) NULL,
      text TEXT NULL,
      step VARCHAR(32) NULL,
      detail TEXT NULL,
      created_at DATETIME(3) NOT NULL,
      PRIMARY KEY (room_id, seq)`,
    chat_conversations: `
      id VARCHAR(36) NOT NULL PRIMARY KEY,
      last_written_seq INT NOT NULL,
      last_written_at DATETIME(3) NOT NULL,
      awaiting_since DATETIME(3) NULL,
      KEY awaiting (awaiting_since, id),
      KEY latest (last_written_at, id)`,
    chat_feed: `
      position BIGINT NOT NULL PRIMARY KEY,
      room_ids MEDIUMTEXT NOT NULL,
      in_inbox BOOLEAN NOT NULL,
      created_at DATETIME(3) NOT NULL,
      KEY by_age (created_at)`,
    chat_feed_head: `
      id TINYINT NOT NULL PRIMARY KEY,
      position BIGINT NOT NULL`,
  };

  override async up(runner: QueryRunner): Promise<void> {
    await super.up(runner);
    await runner.query('INSERT IGNORE INTO chat_feed_head (id, position) VALUES (1, 0)');
  }
}
