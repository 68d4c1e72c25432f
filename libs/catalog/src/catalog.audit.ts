import type { Invariant } from '@openrun/database';

export const catalogInvariants: Invariant[] = [
  {
    name: 'stock_equals_ledger',
    rule: "A product's stock is the sum of its ledger.",
    violations: `
      SELECT products.id AS productId, stock, COALESCE(ledger.total, 0) AS ledger
      FROM products
      LEFT JOIN (SELECT product_id, SUM(delta) AS total FROM stock_movements IGNORE INDEX (by_product) GROUP BY product_id) AS ledger
        ON ledger.product_id = products.id
      WHERE stock <> COALESCE(ledger.total, 0)`,
  },
];
