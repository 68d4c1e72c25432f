import { defineOrderEvent } from '@openrun/orders';
import { z } from 'zod';

const common = z.object({
  orderId: z.string(),
  customerId: z.string(),
  items: z.array(z.object({ productId: z.string(), quantity: z.int() })),
});

const shipment = common.extend({
  shipmentId: z.string(),
  claimId: z.string().nullable().describe('The exchange, if the parcel holds its replacement.'),
  carrier: z.string(),
  trackingNumber: z.string(),
});

const claim = common.extend({ claimId: z.string(), type: z.enum(['return', 'exchange']) });

export const OrderShipped = defineOrderEvent(
  'order.shipped',
  'A parcel left with some or all of an order, or with the replacement of an exchange.',
  shipment,
);

export const OrderDelivered = defineOrderEvent('order.delivered', 'A parcel reached its customer.', shipment);

export const ClaimRequested = defineOrderEvent(
  'claim.requested',
  'A customer asked to return or exchange delivered units.',
  claim.extend({ pickupRequested: z.boolean() }),
);

export const ClaimApproved = defineOrderEvent(
  'claim.approved',
  'Staff approved a claim. An exchange now holds its replacement stock.',
  claim,
);

export const ClaimPickupBooked = defineOrderEvent(
  'claim.pickup_booked',
  'Staff booked a carrier to collect the claimed units, or changed that booking.',
  claim.extend({
    carrier: z.string(),
    trackingNumber: z.string().nullable(),
    date: z.iso.date().nullable().describe('The day of the pickup, if the carrier named one.'),
  }),
);

export const ClaimRejected = defineOrderEvent(
  'claim.rejected',
  'Staff rejected a claim. Any replacement stock that it held is on sale again.',
  claim,
);

export const ClaimWithdrawn = defineOrderEvent(
  'claim.withdrawn',
  'A claim was withdrawn. Any replacement stock that it held is on sale again.',
  claim,
);

export const ClaimReceived = defineOrderEvent(
  'claim.received',
  'The claimed units arrived at the shop.',
  claim.extend({ restocked: z.boolean().describe('Whether they went back on sale.') }),
);

export const ClaimCompleted = defineOrderEvent(
  'claim.completed',
  "A return's refund was requested, or an exchange's replacement was shipped.",
  claim.extend({ currency: z.string(), refundAmount: z.int().describe('0 for an exchange.') }),
);
