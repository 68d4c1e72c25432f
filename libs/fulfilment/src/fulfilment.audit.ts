import type { Invariant } from '@openrun/database';

const SHIPPED = 'shipments JOIN shipment_lines ON shipment_id = shipments.id';
const CLAIMED = 'claims JOIN claim_lines ON claim_lines.claim_id = claims.id';

export const fulfilmentInvariants: Invariant[] = [
  {
    name: 'shipments_match_orders',
    rule: "An order's shipped and delivered units are those of its shipments, replacements aside.",
    violations: `
      SELECT order_id AS orderId, product_id AS productId, SUM(shipped) AS shippedDifference, SUM(delivered) AS deliveredDifference
      FROM (SELECT order_id, product_id, shipped_quantity AS shipped, delivered_quantity AS delivered
            FROM order_lines WHERE shipped_quantity > 0 OR delivered_quantity > 0
            UNION ALL
            SELECT order_id, product_id, -quantity, IF(delivered_at IS NULL, 0, -quantity)
            FROM ${SHIPPED} WHERE claim_id IS NULL) AS sides
      GROUP BY order_id, product_id HAVING shippedDifference <> 0 OR deliveredDifference <> 0`,
  },
  {
    name: 'returns_match_orders',
    rule: "An order's returned units are those of its completed returns.",
    violations: `
      SELECT order_id AS orderId, product_id AS productId, SUM(units) AS difference
      FROM (SELECT order_id, product_id, returned_quantity AS units FROM order_lines WHERE returned_quantity > 0
            UNION ALL
            SELECT order_id, product_id, -quantity FROM ${CLAIMED} WHERE type = 'return' AND status = 'completed') AS sides
      GROUP BY order_id, product_id HAVING difference <> 0`,
  },
  {
    name: 'claims_within_deliveries',
    rule: 'A claim is for units that a shipment of its order delivered, and no unit is in two claims that stand.',
    violations: `
      SELECT claimed.shipment_id AS shipmentId, claimed.product_id AS productId, claimed.units AS claimed
      FROM (SELECT order_id, shipment_id, product_id, SUM(quantity) AS units FROM ${CLAIMED}
            WHERE status NOT IN ('rejected', 'withdrawn') GROUP BY order_id, shipment_id, product_id) AS claimed
      LEFT JOIN shipments ON shipments.id = claimed.shipment_id AND shipments.order_id = claimed.order_id
      LEFT JOIN shipment_lines AS line ON line.shipment_id = shipments.id AND line.product_id = claimed.product_id
      WHERE delivered_at IS NULL OR claimed.units > COALESCE(line.quantity, 0)`,
  },
  {
    name: 'replacements_match_exchanges',
    rule: 'A completed exchange, and no other claim, has a replacement shipment of the same units.',
    violations: `
      SELECT claim_id AS claimId, product_id AS productId, SUM(units) AS difference
      FROM (SELECT claim_id, product_id, quantity AS units FROM ${CLAIMED} WHERE type = 'exchange' AND status = 'completed'
            UNION ALL
            SELECT claim_id, product_id, -quantity FROM ${SHIPPED} WHERE claim_id IS NOT NULL) AS sides
      GROUP BY claim_id, product_id HAVING difference <> 0`,
  },
  {
    name: 'claims_match_ledger',
    rule: 'The ledger has taken the replacements of approved exchanges, and put back the units of restocked claims.',
    violations: `
      SELECT claim_id AS claimId, product_id AS productId, kind, SUM(units) AS difference
      FROM (SELECT reference AS claim_id, product_id, kind, delta AS units FROM stock_movements IGNORE INDEX (by_product)
            WHERE kind IN ('return', 'exchange')
            UNION ALL
            SELECT claim_id, product_id, 'return', -quantity FROM ${CLAIMED} WHERE restocked
            UNION ALL
            SELECT claim_id, product_id, 'exchange', quantity FROM ${CLAIMED}
            WHERE type = 'exchange' AND status IN ('approved', 'pickup_booked', 'received', 'completed')) AS sides
      GROUP BY claim_id, product_id, kind HAVING difference <> 0`,
  },
];
