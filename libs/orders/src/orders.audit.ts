import type { Invariant } from '@openrun/database';

/** `keptValue`, said again in SQL so that the audit does not rest on the code that it checks. */
export const KEPT_VALUE = `(unit_price * quantity - order_lines.discount
  - CAST(unit_price * quantity - order_lines.discount AS DECIMAL(30)) * (cancelled_quantity + returned_quantity) DIV quantity)`;

export const orderInvariants: Invariant[] = [
  {
    name: 'order_money_balances',
    rule: "An order's totals are the sums of its lines, and what was paid, less refunds, is the value of the units kept.",
    violations: `
      SELECT id AS orderId, total, paid_amount AS paid, refund_amount AS refunds, sums.kept
      FROM orders
      LEFT JOIN (SELECT order_id, SUM(unit_price * quantity) AS subtotal, SUM(discount) AS discount,
                        SUM(${KEPT_VALUE}) AS kept, SUM(quantity - cancelled_quantity) AS units
                 FROM order_lines GROUP BY order_id) AS sums ON sums.order_id = orders.id
      WHERE sums.order_id IS NULL OR orders.subtotal <> sums.subtotal OR orders.discount <> sums.discount
         OR total <> orders.subtotal - orders.discount + shipping_fee
         OR paid_amount - refund_amount <> IF(paid_at IS NULL OR sums.units = 0, 0, sums.kept + shipping_fee)
         OR (sums.units = 0) <> (status IN ('cancelled', 'expired'))`,
  },
  {
    name: 'order_units_add_up',
    rule: 'No unit is both cancelled and shipped, delivered before it is shipped, or returned before it is delivered.',
    violations: `
      SELECT order_id AS orderId, product_id AS productId FROM order_lines
      WHERE cancelled_quantity + shipped_quantity > quantity OR delivered_quantity > shipped_quantity
         OR returned_quantity > delivered_quantity`,
  },
  {
    name: 'orders_match_ledger',
    rule: 'The stock that the ledger says orders took is the units that are ordered and not cancelled.',
    violations: `
      SELECT product_id AS productId, SUM(units) AS difference
      FROM (SELECT product_id, SUM(quantity - cancelled_quantity) AS units FROM order_lines IGNORE INDEX (buyers, sales) GROUP BY product_id
            UNION ALL
            SELECT product_id, SUM(delta) FROM stock_movements IGNORE INDEX (by_product)
            WHERE kind IN ('order', 'cancel', 'expiry') GROUP BY product_id) AS sides
      GROUP BY product_id HAVING difference <> 0`,
  },
  {
    name: 'coupons_match_orders',
    rule: 'A coupon is used exactly while an order of its customer that has it is neither cancelled nor expired.',
    violations: `
      SELECT orders.id AS orderId, coupon_id AS couponId FROM orders LEFT JOIN coupons ON coupons.id = coupon_id
      WHERE coupon_id IS NOT NULL AND orders.status NOT IN ('cancelled', 'expired')
        AND NOT (coupons.order_id <=> orders.id AND coupons.customer_id <=> orders.customer_id)
      UNION ALL
      SELECT order_id, coupons.id FROM coupons LEFT JOIN orders ON orders.id = order_id
      WHERE order_id IS NOT NULL AND (NOT orders.coupon_id <=> coupons.id OR orders.status IN ('cancelled', 'expired'))`,
  },
];
