import { TablesMigration } from '@openrun/database';

const COUNTERS = `
  views BIGINT NOT NULL,
  likes BIGINT NOT NULL,
  orders_placed BIGINT NOT NULL,
  orders_paid BIGINT NOT NULL,
  lines_ordered BIGINT NOT NULL,
  lines_paid BIGINT NOT NULL,
  units_ordered BIGINT NOT NULL,
  units_paid BIGINT NOT NULL,
  units_cancelled BIGINT NOT NULL,
  units_returned BIGINT NOT NULL,
  revenue BIGINT NOT NULL`;

export class CreateStats1798901200000 extends TablesMigration {
  protected readonly tables = {
    stats_tallies: `
      subject VARCHAR(36) NOT NULL,
      start DATETIME NOT NULL,
      ${COUNTERS},
      PRIMARY KEY (subject, start)`,
    stats_buckets: `
      grain VARCHAR(8) NOT NULL,
      start DATETIME NOT NULL,
      subject VARCHAR(36) NOT NULL,
      ${COUNTERS},
      PRIMARY KEY (grain, start, subject),
      KEY by_subject (subject, grain, start)`,
  };
}
