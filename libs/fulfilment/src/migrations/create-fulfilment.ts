import { TablesMigration } from '@openrun/database';

export class CreateFulfilment1798900700000 extends TablesMigration {
  protected readonly tables = {
    shipments: `
      id VARCHAR(36) NOT NULL PRIMARY KEY,
      order_id VARCHAR(36) NOT NULL,
      claim_id VARCHAR(36) NULL,
      carrier VARCHAR(60) NOT NULL,
      tracking_number VARCHAR(100) NOT NULL,
      shipped_at DATETIME(3) NOT NULL,
      delivered_at DATETIME(3) NULL,
      KEY by_order (order_id, id),
      UNIQUE KEY by_claim (claim_id)`,
    shipment_lines: `
      shipment_id VARCHAR(36) NOT NULL,
      product_id VARCHAR(36) NOT NULL,
      quantity INT NOT NULL,
      PRIMARY KEY (shipment_id, product_id)`,
    claims: `
      id VARCHAR(36) NOT NULL PRIMARY KEY,
      order_id VARCHAR(36) NOT NULL,
      customer_id VARCHAR(255) NOT NULL,
      type VARCHAR(16) NOT NULL,
      status VARCHAR(16) NOT NULL,
      reason VARCHAR(500) NULL,
      rejection_reason VARCHAR(500) NULL,
      pickup TEXT NULL,
      booking TEXT NULL,
      restocked BOOLEAN NULL,
      refund_amount BIGINT NOT NULL,
      created_at DATETIME(3) NOT NULL,
      updated_at DATETIME(3) NOT NULL,
      KEY by_order (order_id, id),
      KEY by_customer (customer_id, id),
      KEY by_status (status, id),
      KEY by_type (type, id)`,
    claim_lines: `
      claim_id VARCHAR(36) NOT NULL,
      shipment_id VARCHAR(36) NOT NULL,
      product_id VARCHAR(36) NOT NULL,
      quantity INT NOT NULL,
      PRIMARY KEY (claim_id, shipment_id, product_id)`,
  };
}
