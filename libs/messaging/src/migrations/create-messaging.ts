import { TablesMigration } from '@openrun/database';
import type { QueryRunner } from 'typeorm';
import { LANE_COUNT } from '../outbox/outbox.entities.js';

export class CreateMessaging1798900100000 extends TablesMigration {
  protected readonly tables = {
    outbox: `
      id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
      lane INT NOT NULL,
      time DATETIME(3) NOT NULL,
      event_count INT NOT NULL,
      events MEDIUMTEXT NOT NULL,
      held_under VARCHAR(40) NULL`,
    outbox_held_keys: `
      topic VARCHAR(64) NOT NULL,
      event_key VARCHAR(255) NOT NULL,
      event_id VARCHAR(36) NOT NULL,
      PRIMARY KEY (topic, event_key)`,
    kafka_marks: `
      prefix VARCHAR(100) NOT NULL PRIMARY KEY,
      mark BIGINT NOT NULL`,
    relay_leases: `
      id VARCHAR(36) NOT NULL PRIMARY KEY,
      expires_at DATETIME(3) NOT NULL`,
    relay_lanes: `
      lane INT NOT NULL PRIMARY KEY,
      owner VARCHAR(36) NULL,
      epoch INT NOT NULL`,
    inbox: `
      stem VARCHAR(64) NOT NULL,
      consumer VARCHAR(64) NOT NULL,
      marks INT NOT NULL,
      event_count INT NOT NULL,
      handled_at DATETIME(3) NOT NULL,
      PRIMARY KEY (stem, consumer),
      CONSTRAINT each_event_once CHECK (BIT_COUNT(marks) = event_count)`,
    jobs: `
      id VARCHAR(64) NOT NULL PRIMARY KEY,
      kind VARCHAR(64) NOT NULL,
      state VARCHAR(16) NOT NULL,
      payload MEDIUMTEXT NOT NULL,
      serial_key VARCHAR(160) NULL,
      running_key VARCHAR(160) NULL,
      runs INT NOT NULL,
      failures INT NOT NULL,
      history MEDIUMTEXT NOT NULL,
      traceparent VARCHAR(255) NULL,
      due_at DATETIME(3) NULL,
      created_at DATETIME(3) NOT NULL,
      updated_at DATETIME(3) NOT NULL,
      KEY by_due (kind, due_at),
      KEY by_state (state, updated_at),
      UNIQUE KEY one_at_a_time (running_key)`,
  };

  override async up(runner: QueryRunner): Promise<void> {
    await super.up(runner);
    const lanes = Array.from({ length: LANE_COUNT }, (_, lane) => [lane, 0]);
    await runner.query('INSERT IGNORE INTO relay_lanes (lane, epoch) VALUES ?', [lanes]);
  }
}
