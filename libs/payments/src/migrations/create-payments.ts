import { TablesMigration } from '@openrun/database';

export class CreatePayments1798900500000 extends TablesMigration {
  protected readonly tables = {
    payments: `
      id VARCHAR(36) NOT NULL PRIMARY KEY,
      order_id VARCHAR(36) NOT NULL,
      gateway VARCHAR(16) NOT NULL,
      payment_key VARCHAR(200) NOT NULL,
      amount BIGINT NOT NULL,
      currency VARCHAR(3) NOT NULL,
      status VARCHAR(16) NOT NULL,
      decline VARCHAR(16) NULL,
      gateway_code VARCHAR(100) NULL,
      round INT NOT NULL,
      overdue_at DATETIME(3) NULL,
      started_at DATETIME(3) NOT NULL,
      KEY by_order (order_id),
      KEY overdue (overdue_at)`,
    refunds: `
      id VARCHAR(36) NOT NULL PRIMARY KEY,
      payment_id VARCHAR(36) NOT NULL,
      order_id VARCHAR(36) NOT NULL,
      customer_id VARCHAR(255) NOT NULL,
      amount BIGINT NOT NULL,
      status VARCHAR(16) NOT NULL,
      refusals INT NOT NULL,
      refused_at DATETIME(3) NULL,
      gateway_code VARCHAR(100) NULL,
      job_id VARCHAR(36) NOT NULL,
      created_at DATETIME(3) NOT NULL,
      KEY by_order (order_id)`,
    sandbox_charges: `
      id VARCHAR(200) NOT NULL PRIMARY KEY,
      order_id VARCHAR(36) NOT NULL,
      amount BIGINT NOT NULL,
      refunded BIGINT NOT NULL`,
    sandbox_refunds: `
      id VARCHAR(64) NOT NULL PRIMARY KEY,
      charge_id VARCHAR(200) NOT NULL,
      amount BIGINT NOT NULL`,
  };
}
