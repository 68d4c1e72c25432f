import { groupBy, type Sql } from '@openrun/database';
import { ItemNames } from '../items.js';
import { ShipmentLine, type Shipment } from './shipment.entities.js';
import type { ShipmentView } from './shipments.schemas.js';

/** The shipments as the API shows them. */
export async function presentShipments(sql: Sql, shipments: Shipment[]): Promise<ShipmentView[]> {
  const ids = shipments.map(({ id }) => id);
  const lines = groupBy(await sql.find(ShipmentLine, ids), ({ shipmentId }) => shipmentId);
  const names = await ItemNames.load(sql, shipments);
  return shipments.map(({ id, orderId, claimId, carrier, trackingNumber, shippedAt, deliveredAt }) => ({
    id,
    orderId,
    claimId,
    status: deliveredAt ? 'delivered' : 'shipped',
    carrier,
    trackingNumber,
    items: names.itemsOf(orderId, lines.get(id)!),
    shippedAt: shippedAt.toISOString(),
    deliveredAt: deliveredAt?.toISOString() ?? null,
  }));
}
