import type { Invariant } from '@openrun/database';

const LIVE_JOB = "('PENDING', 'PROCESSING', 'FAILED', 'DEAD_LETTER')";

export const paymentInvariants: Invariant[] = [
  {
    name: 'refunds_within_payment',
    rule: 'Every refund is of an approved payment of its order, and together they do not exceed it.',
    violations: `
      SELECT payment_id AS paymentId, payments.amount AS paid, sums.amount AS refunds
      FROM (SELECT payment_id, order_id, SUM(amount) AS amount, MIN(amount) AS least FROM refunds
            GROUP BY payment_id, order_id) AS sums
      LEFT JOIN payments ON payments.id = payment_id AND payments.order_id = sums.order_id AND status = 'approved'
      WHERE payments.id IS NULL OR sums.amount > payments.amount OR least <= 0`,
  },
  {
    name: 'payment_key_counts_once',
    rule: "A gateway's payment is recorded as approved at most once.",
    violations: `
      SELECT MIN(id) AS paymentId, MAX(id) AS otherPaymentId FROM payments WHERE status = 'approved'
      GROUP BY gateway, payment_key HAVING COUNT(*) > 1`,
  },
  {
    name: 'open_money_is_followed',
    rule: 'Every pending refund and unknown payment has a job, or is due to get one.',
    violations: `
      SELECT order_id AS orderId, payment_id AS paymentId, refunds.id AS refundId
      FROM refunds LEFT JOIN jobs ON jobs.id = job_id AND state IN ${LIVE_JOB}
      WHERE status = 'pending' AND jobs.id IS NULL
      UNION ALL
      SELECT order_id, payments.id, NULL
      FROM payments LEFT JOIN jobs ON jobs.id = CONCAT(payments.id, '-', round) AND state IN ${LIVE_JOB}
      WHERE status = 'unknown' AND overdue_at IS NULL AND jobs.id IS NULL`,
  },
  {
    name: 'sandbox_agrees',
    rule: "The sandbox's own record of charges and refunds is the shop's, but for calls still under way.",
    violations: `
      SELECT payments.order_id AS orderId, payments.amount AS paid, charges.amount AS charged,
             sums.confirmed, charges.refunded
      FROM payments
      LEFT JOIN sandbox_charges AS charges ON charges.id = payment_key AND charges.order_id = payments.order_id
      LEFT JOIN (SELECT payment_id, SUM(IF(status = 'succeeded', amount, 0)) AS confirmed,
                        SUM(IF(status = 'failed', 0, amount)) AS sent
                 FROM refunds GROUP BY payment_id) AS sums ON sums.payment_id = payments.id
      WHERE gateway = 'sandbox' AND status = 'approved'
        AND (NOT charges.amount <=> payments.amount
             OR charges.refunded NOT BETWEEN IFNULL(sums.confirmed, 0) AND IFNULL(sums.sent, 0))
      UNION ALL
      SELECT charges.order_id, NULL, charges.amount, NULL, charges.refunded
      FROM sandbox_charges AS charges
      LEFT JOIN payments ON payments.order_id = charges.order_id AND payment_key = charges.id AND status <> 'declined'
      WHERE charges.amount > 0 AND payments.id IS NULL`,
  },
];
