import { TablesMigration } from '@openrun/database';

const COUNTERS = `
  views BIGINT NOT NULL,
  likes BIGINT NOT NULL,
  orders_placed BIGINT NOT NULL,
  orders_paid BIGINT NOT NULL,
  units_ordered BIGINT NOT NULL,
  units_paid BIGINT NOT NULL,
  units_cancelled BIGINT NOT NULL,
  units_returned BIGINT NOT NULL,
  revenue BIGINT NOT NULL`;

export class CreateStats1798901200000 extends TablesMigration {
  protected readonly tables = {
    product_totals: `product_id VARCHAR(36) NOT NULL PRIMARY KEY, ${COUNTERS}`,
  };
}
