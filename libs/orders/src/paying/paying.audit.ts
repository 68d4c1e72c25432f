import type { Invariant } from '@openrun/database';

export const payingInvariants: Invariant[] = [
  {
    name: 'orders_match_payments',
    rule: 'What an order says was paid is one approved payment of that order.',
    violations: `
      SELECT orders.id AS orderId, paid_amount AS paid, payments.amount AS charged
      FROM orders
      LEFT JOIN payments ON payments.id = payment_id AND payments.order_id = orders.id
                        AND payments.status = 'approved' AND payments.currency = orders.currency
      WHERE paid_amount <> IFNULL(payments.amount, 0)`,
  },
  {
    name: 'refunds_match_orders',
    rule: 'The payment that an order kept has the refunds that the order owes. Any other is refunded in full.',
    violations: `
      SELECT payments.order_id AS orderId, payments.id AS paymentId, payments.amount AS charged, sums.amount AS refunds
      FROM payments
      LEFT JOIN orders ON orders.id = payments.order_id AND orders.payment_id = payments.id
      LEFT JOIN (SELECT payment_id, SUM(amount) AS amount FROM refunds GROUP BY payment_id) AS sums
             ON sums.payment_id = payments.id
      WHERE payments.status = 'approved' AND IFNULL(sums.amount, 0) <> IFNULL(orders.refund_amount, payments.amount)`,
  },
];
