import type { Invariant } from '@openrun/database';

/** Just inside the shortest retention that can be set. */
const RECENT = 'NOW(3) - INTERVAL 29 DAY';

export const noticeInvariants: Invariant[] = [
  {
    name: 'order_notices',
    rule: 'Each order of the last 29 days has one notice of its chat room, and one of its payment if it was paid.',
    violations: `
      SELECT o.id AS orderId, o.status, n.opened AS roomNotices, n.paid AS paidNotices
      FROM orders o
      LEFT JOIN (SELECT order_id, SUM(type = 'chat_room_opened') AS opened, SUM(type = 'order_paid') AS paid
                 FROM notices WHERE order_id IS NOT NULL GROUP BY order_id) n ON n.order_id = o.id
      WHERE o.created_at > ${RECENT}
        AND (COALESCE(n.opened, 0) <> 1 OR COALESCE(n.paid, 0) <> (o.paid_at IS NOT NULL))`,
    whenIdle: true,
  },
  {
    name: 'notice_jobs',
    rule: 'Every email or Alimtalk message of the last 29 days that is still to be sent has a job that has not ended.',
    violations: `
      SELECT d.notice_id AS noticeId, d.channel, d.status, d.job_id AS jobId, j.state
      FROM notice_deliveries d
      JOIN notices n ON n.id = d.notice_id
      LEFT JOIN jobs j ON j.id = d.job_id
      WHERE d.status IN ('pending', 'retrying') AND n.created_at > ${RECENT}
        AND (j.id IS NULL OR j.state IN ('SENT', 'DISCARDED'))`,
  },
  {
    name: 'bulk_notice_counts',
    rule: 'A bulk notice of the last 29 days reached each recipient once, and its figures equal its deliveries.',
    violations: `
      SELECT b.id AS bulkId, b.recipients, n.notices, n.repeats, b.pending, b.sent, b.failed, b.skipped
      FROM bulk_notices b
      LEFT JOIN (SELECT bulk_id, COUNT(*) AS notices, COUNT(customer_id) - COUNT(DISTINCT customer_id) AS repeats
                 FROM notices WHERE bulk_id IS NOT NULL GROUP BY bulk_id) n ON n.bulk_id = b.id
      LEFT JOIN (SELECT bulk_id, SUM(status IN ('pending', 'retrying')) AS pending, SUM(status = 'sent') AS sent,
                        SUM(status = 'failed') AS failed, SUM(status = 'skipped') AS skipped
                 FROM notice_deliveries WHERE bulk_id IS NOT NULL GROUP BY bulk_id) d ON d.bulk_id = b.id
      WHERE b.created_at > ${RECENT}
        AND (b.recipients <> COALESCE(n.notices, 0) OR n.repeats > 0
             OR b.pending <> COALESCE(d.pending, 0) OR b.sent <> COALESCE(d.sent, 0)
             OR b.failed <> COALESCE(d.failed, 0) OR b.skipped <> COALESCE(d.skipped, 0))`,
  },
];
