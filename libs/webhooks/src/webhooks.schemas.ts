import { definedEvents } from '@openrun/database';
import { id, pageQuery, text, time, timeInput } from '@openrun/http';
import { z } from 'zod';
import { DELIVERY_STATUSES } from './delivery.entity.js';

const MAX_URL_LENGTH = 2000;

const url = z
  .string()
  .max(MAX_URL_LENGTH)
  .transform((value) => URL.parse(value)?.href ?? '')
  .refine((href) => /^https?:/.test(href), 'must be an https:// URL')
  .refine(
    (href) => href.length <= MAX_URL_LENGTH,
    `must be at most ${MAX_URL_LENGTH} characters when encoded`,
  );

const eventType = z
  .string()
  .max(64)
  .refine((type) => definedEvents.get(type)?.topic, 'must be one of /v1/admin/webhook-event-types');

const endpointFields = z.strictObject({
  url,
  eventTypes: z
    .array(eventType)
    .min(1)
    .max(100)
    .transform((types) => [...new Set(types)]),
  description: text(200).nullable(),
  enabled: z.boolean(),
});

export const newEndpointSchema = endpointFields.partial({ description: true, enabled: true });

export const endpointChangesSchema = endpointFields.partial();

export const endpointSchema = z.object({
  id,
  url: z.string(),
  description: z.string().nullable(),
  eventTypes: z.array(z.string()),
  enabled: z.boolean().describe('An answer of 410 Gone turns it off.'),
  failingSince: time.nullable().describe('The first failed attempt since the last one that succeeded.'),
  createdAt: time,
});

export const endpointWithSecretSchema = endpointSchema.extend({
  secret: z.string().describe('Verifies the signatures. It is shown only this once.'),
});

export const rotationSchema = z
  .strictObject({
    overlapHours: z.int().min(0).max(168).default(24).describe('How long the old secret signs as well.'),
  })
  .prefault({});

export const eventTypeSchema = z.object({
  type: z.string(),
  description: z.string(),
  schema: z.record(z.string(), z.unknown()).describe("The JSON Schema of a delivery's `data`."),
});

export const deliverySchema = z.object({
  id,
  endpointId: id,
  eventId: id.describe('Sent as `webhook-id`, the same on every attempt and replay.'),
  eventType: z.string(),
  status: z.enum(DELIVERY_STATUSES),
  payload: z.object({ type: z.string(), timestamp: time, data: z.record(z.string(), z.unknown()) }),
  attempts: z
    .array(
      z.object({
        at: time,
        durationMs: z.int(),
        responseStatus: z.int().nullable(),
        error: z.string().nullable(),
      }),
    )
    .describe('The latest attempts, oldest first.'),
  createdAt: time,
  updatedAt: time,
});

export const deliveryQuery = pageQuery.extend({ status: z.enum(DELIVERY_STATUSES).optional() });

export const replaySchema = z
  .strictObject({ since: timeInput.optional().describe('Only deliveries made at or after this time.') })
  .prefault({});

export const replayedSchema = z.object({
  replayed: z.int(),
  more: z.boolean().describe('Whether to call again for the rest.'),
});

export type NewEndpoint = z.output<typeof newEndpointSchema>;
export type EndpointChanges = z.output<typeof endpointChangesSchema>;
export type EndpointView = z.output<typeof endpointSchema>;
export type EndpointWithSecret = z.output<typeof endpointWithSecretSchema>;
export type Rotation = z.output<typeof rotationSchema>;
export type EventTypeView = z.output<typeof eventTypeSchema>;
export type DeliveryView = z.output<typeof deliverySchema>;
export type DeliveryQuery = z.output<typeof deliveryQuery>;
export type Replay = z.output<typeof replaySchema>;
export type Replayed = z.output<typeof replayedSchema>;
