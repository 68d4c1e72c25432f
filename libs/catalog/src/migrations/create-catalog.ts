import { TablesMigration } from '@openrun/database';

export class CreateCatalog1798900300000 extends TablesMigration {
  protected readonly tables = {
    products: `
      id VARCHAR(36) NOT NULL PRIMARY KEY,
      sku VARCHAR(64) NOT NULL,
      name VARCHAR(200) NOT NULL,
      price BIGINT NOT NULL,
      stock BIGINT NOT NULL CHECK (stock >= 0),
      max_per_customer INT NULL,
      sale_starts_at DATETIME(3) NULL,
      sale_ends_at DATETIME(3) NULL,
      archived BOOLEAN NOT NULL,
      created_at DATETIME(3) NOT NULL,
      named_at DATETIME(3) NOT NULL,
      UNIQUE KEY by_sku (sku),
      KEY by_naming (named_at),
      KEY by_archived (archived, id)`,
    product_ratings: `
      product_id VARCHAR(36) NOT NULL PRIMARY KEY,
      count INT NOT NULL,
      sum INT NOT NULL`,
    stock_movements: `
      id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
      product_id VARCHAR(36) NOT NULL,
      delta BIGINT NOT NULL,
      kind VARCHAR(16) NOT NULL,
      reference VARCHAR(255) NOT NULL,
      note VARCHAR(500) NULL,
      created_at DATETIME(3) NOT NULL,
      KEY by_product (product_id, id)`,
  };
}
