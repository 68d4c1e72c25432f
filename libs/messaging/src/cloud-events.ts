import type { EventDefinition, ShopEvent } from '@openrun/database';
import type { Traced } from '@openrun/telemetry';
import type { Message } from './transport.js';

/** An event as plain JSON, which is how the outbox stores it. */
export interface SealedEvent extends Traced {
  id: string;
  type: string;
  topic: string;
  key: string;
  /** In milliseconds since 1970. */
  time: number;
  data: unknown;
}

export function seal({ id, definition, time, traceparent, data }: ShopEvent): SealedEvent {
  const { type, topic } = definition;
  return { id, type, topic: topic!, key: definition.key(data), time: time.getTime(), traceparent, data };
}

let latest = { time: Number.NaN, text: '' };

/** A transaction's events share a few times, and writing one out costs as much as the rest of a message. */
function toRfc3339(time: number): string {
  if (time !== latest.time) latest = { time, text: new Date(time).toISOString() };
  return latest.text;
}

/** CloudEvents 1.0 in binary mode: the attributes are headers, and the value is the data alone. */
export function toMessage({ id, type, topic, key, time, traceparent, data }: SealedEvent): Message {
  const headers: Message['headers'] = {
    ce_specversion: '1.0',
    ce_id: id,
    ce_source: 'openrun',
    ce_type: type,
    ce_time: toRfc3339(time),
    'content-type': 'application/json',
  };
  if (traceparent) headers.traceparent = traceparent;
  return { topic, key, headers, value: JSON.stringify(data) };
}

/** Undefined for an event of a type that is not wanted, or not known to this version. Throws for a broken message. */
export function fromMessage(message: Message, wanted: Map<string, EventDefinition>): ShopEvent | undefined {
  const { ce_id: id, ce_type: type, ce_time: sentAt, traceparent } = message.headers;
  if (!type) throw new Error('The message is not a CloudEvent: it has no ce_type header.');
  const definition = wanted.get(type);
  if (!definition) return undefined;

  const time = new Date(sentAt ?? Number.NaN);
  if (!id || id.length > 64) throw new Error('The ce_id header must have 1 to 64 characters.');
  if (Number.isNaN(time.getTime())) throw new Error('The ce_time header is not a time.');
  return {
    id,
    definition,
    time,
    traceparent,
    data: definition.schema.parse(JSON.parse(message.value.toString())),
  };
}
