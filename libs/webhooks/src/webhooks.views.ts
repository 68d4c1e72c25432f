import type { EventDefinition } from '@openrun/database';
import { z } from 'zod';
import type { Delivery } from './delivery.entity.js';
import type { Endpoint } from './endpoint.entity.js';
import type { DeliveryView, EndpointView, EventTypeView } from './webhooks.schemas.js';

export function toEndpointView(endpoint: Endpoint): EndpointView {
  const { id, url, description, eventTypes, enabled, failingSince, createdAt } = endpoint;
  return {
    id,
    url,
    description,
    eventTypes,
    enabled,
    failingSince: failingSince?.toISOString() ?? null,
    createdAt: createdAt.toISOString(),
  };
}

export function toDeliveryView(delivery: Delivery): DeliveryView {
  const { id, endpointId, eventId, eventType, status, body, attempts, createdAt, updatedAt } = delivery;
  return {
    id,
    endpointId,
    eventId,
    eventType,
    status,
    payload: JSON.parse(body),
    attempts,
    createdAt: createdAt.toISOString(),
    updatedAt: updatedAt.toISOString(),
  };
}

export function toEventTypeView({ type, description, schema }: EventDefinition): EventTypeView {
  return { type, description, schema: { ...z.toJSONSchema(schema) } };
}
