import type { Invariant } from '@openrun/database';

export const couponInvariants: Invariant[] = [
  {
    name: 'coupon_tickets',
    rule: "A campaign's requests hold the tickets from 1 to the number it has accepted, and no more are decided.",
    violations: `
      SELECT c.id AS campaignId, c.accepted, c.decided, r.requests, r.lastTicket
      FROM coupon_campaigns c
      LEFT JOIN (SELECT campaign_id, COUNT(*) AS requests, MAX(ticket) AS lastTicket
                 FROM coupon_requests GROUP BY campaign_id) r ON r.campaign_id = c.id
      WHERE c.accepted <> COALESCE(r.requests, 0) OR c.accepted <> COALESCE(r.lastTicket, 0)
         OR c.decided > c.accepted`,
  },
  {
    name: 'coupon_winners',
    rule: "Every coupon belongs to the customer of a decided request whose ticket is within the campaign's quantity.",
    violations: `
      SELECT k.id AS couponId, k.campaign_id AS campaignId, r.ticket, c.quantity, c.decided
      FROM coupons k
      LEFT JOIN coupon_requests r
        ON r.id = k.id AND r.campaign_id = k.campaign_id AND r.customer_id = k.customer_id
      LEFT JOIN coupon_campaigns c ON c.id = r.campaign_id
      WHERE c.id IS NULL OR r.ticket > LEAST(c.decided, c.quantity)`,
  },
  {
    name: 'coupon_counts',
    rule: "A campaign's issued and used counts equal its coupons, and those of them that are in an order.",
    violations: `
      SELECT c.id AS campaignId, LEAST(c.decided, c.quantity) AS issued, k.coupons, u.used, k.inOrders
      FROM coupon_campaigns c
      LEFT JOIN (SELECT campaign_id, COUNT(*) AS coupons, COUNT(order_id) AS inOrders
                 FROM coupons GROUP BY campaign_id) k ON k.campaign_id = c.id
      LEFT JOIN (SELECT campaign_id, SUM(used) AS used
                 FROM coupon_use_counts GROUP BY campaign_id) u ON u.campaign_id = c.id
      WHERE LEAST(c.decided, c.quantity) <> COALESCE(k.coupons, 0)
         OR COALESCE(u.used, 0) <> COALESCE(k.inOrders, 0)`,
  },
  {
    name: 'coupon_requests_answered',
    rule: 'Every accepted coupon request has its answer.',
    violations: 'SELECT id AS campaignId, accepted, decided FROM coupon_campaigns WHERE decided < accepted',
    whenIdle: true,
  },
];
