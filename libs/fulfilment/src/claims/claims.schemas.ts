import { id, pageQuery, text, time } from '@openrun/http';
import { addressSchema, unitsSchema } from '@openrun/orders';
import { z } from 'zod';
import { itemsSchema } from '../items.js';
import { trackingSchema } from '../shipments/shipments.schemas.js';
import { CLAIM_STATUSES, CLAIM_STEPS, CLAIM_TYPES } from './claim-status.js';

const day = z.iso.date();

const pickupSchema = z.strictObject({
  address: addressSchema.nullish().describe("Without it, the order's shipping address."),
  preferredDate: day.nullish().describe("Today or later, in the shop's time zone."),
});

export const newClaimSchema = z.strictObject({
  type: z.enum(CLAIM_TYPES),
  items: unitsSchema,
  reason: text(500),
  pickup: z
    .union(
      [z.boolean(), pickupSchema],
      'must be true, false, or an object with an optional address and preferredDate',
    )
    .nullish()
    .describe('Asks the shop to collect the units.'),
});
export type NewClaim = z.output<typeof newClaimSchema>;

export const bookingSchema = trackingSchema.extend({
  trackingNumber: trackingSchema.shape.trackingNumber.nullish(),
  date: day.nullish().describe('The day on which the carrier will come.'),
});
export type NewBooking = z.output<typeof bookingSchema>;

export const rejectionSchema = z
  .strictObject({ reason: text(500).optional().describe('The customer can read it.') })
  .default({});
export type Rejection = z.output<typeof rejectionSchema>;

export const receiptSchema = z.strictObject({
  restock: z.boolean('must be true or false').describe('Whether the units go back on sale.'),
});
export type Receipt = z.output<typeof receiptSchema>;

export const claimQuery = pageQuery.extend({
  status: z
    .enum([...CLAIM_STATUSES, 'open'])
    .optional()
    .describe('`open` is any that is not completed, rejected or withdrawn.'),
  type: z.enum(CLAIM_TYPES).optional(),
  sort: z.enum(['newest', 'oldest']).default('newest'),
});

export const staffClaimQuery = claimQuery.extend({
  orderId: id.optional(),
  customerId: z.string().max(255).optional(),
});
export type ClaimQuery = z.output<typeof staffClaimQuery>;

export const claimSchema = z
  .object({
    id: z.string(),
    orderId: z.string(),
    customerId: z.string(),
    type: z.enum(CLAIM_TYPES),
    status: z.enum(CLAIM_STATUSES),
    nextSteps: z.array(z.enum(CLAIM_STEPS)).describe('The customer may withdraw; the others are for staff.'),
    items: itemsSchema,
    reason: z.string().nullable().describe('Null once the customer is erased.'),
    rejectionReason: z.string().nullable(),
    pickup: z
      .object({ address: addressSchema.nullable(), preferredDate: day.nullable() })
      .nullable()
      .describe('The pickup that the customer asked for.'),
    booking: z
      .object({ carrier: z.string(), trackingNumber: z.string().nullable(), date: day.nullable() })
      .nullable()
      .describe('The pickup that staff booked.'),
    restocked: z.boolean().nullable().describe('Null until the goods arrive.'),
    refundAmount: z.int().describe("0 until a return is completed. The order's `refunds` show its progress."),
    replacementShipmentId: z.string().nullable(),
    createdAt: time,
    updatedAt: time,
  })
  .meta({ id: 'Claim' });
export type ClaimView = z.output<typeof claimSchema>;

export const claimableSchema = z
  .object({
    shipmentId: z.string(),
    productId: z.string(),
    quantity: z.int(),
    closesAt: time.describe('From this time on, these units cannot be claimed.'),
  })
  .meta({ id: 'ClaimableUnits' });
export type ClaimableView = z.output<typeof claimableSchema>;
