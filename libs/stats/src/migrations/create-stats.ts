import { TablesMigration } from '@openrun/database';

const MEASURES = [
  'views',
  'likes',
  'orders_placed',
  'orders_paid',
  'lines_ordered',
  'lines_paid',
  'units_ordered',
  'units_paid',
  'units_cancelled',
  'units_returned',
  'revenue',
];
const COUNTERS = MEASURES.map((column) => `${column} BIGINT NOT NULL`).join();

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
    stats_totals: `
      subject VARCHAR(36) NOT NULL PRIMARY KEY,
      ${COUNTERS},
      ${MEASURES.map((column) => `KEY ${column} (${column} DESC, subject)`).join()}`,
  };
}
