import { oneLine, time } from '@openrun/http';
import { unitsSchema } from '@openrun/orders';
import { z } from 'zod';
import { itemsSchema } from '../items.js';

export const trackingSchema = z.strictObject({ carrier: oneLine(60), trackingNumber: oneLine(100) });
export type Tracking = z.output<typeof trackingSchema>;

export const newShipmentSchema = trackingSchema.extend({
  items: unitsSchema.optional().describe('Without it, all that is neither shipped nor cancelled.'),
});
export type NewShipment = z.output<typeof newShipmentSchema>;

export const shipmentSchema = z
  .object({
    id: z.string(),
    orderId: z.string(),
    claimId: z.string().nullable().describe('The exchange, if the parcel holds its replacement.'),
    status: z.enum(['shipped', 'delivered']),
    carrier: z.string(),
    trackingNumber: z.string(),
    items: itemsSchema,
    shippedAt: time,
    deliveredAt: time.nullable(),
  })
  .meta({ id: 'Shipment' });
export type ShipmentView = z.output<typeof shipmentSchema>;
