import { crc32 } from 'node:zlib';
import { groupBy } from '@openrun/database';
import type { SealedEvent } from '../cloud-events.js';
import { LANE_COUNT, type OutboxRow } from './outbox.entities.js';

/** A quarter of what a Kafka broker takes by default. */
const MAX_EVENT_BYTES = 256 * 1024;
const MAX_KEY_LENGTH = 255;

/** A row takes no further event once it is this large. */
const ROW_BYTES = 48 * 1024;

/**
 * A transaction's events as outbox rows, one or a few for each lane. MySQL spends far more on a row than on its
 * bytes, and the orders of a group commit bring hundreds of events.
 */
export function pack(events: SealedEvent[]): Omit<OutboxRow, 'id'>[] {
  const rows: Omit<OutboxRow, 'id'>[] = [];
  for (const [lane, inLane] of groupBy(events, ({ key }) => crc32(key) % LANE_COUNT)) {
    for (let next = 0; next < inLane.length;) {
      const time = new Date(inLane[next]!.time);
      const texts: string[] = [];
      for (let bytes = 0; next < inLane.length && bytes < ROW_BYTES; next += 1) {
        const text = JSON.stringify(inLane[next]);
        bytes += checkedSize(text, inLane[next]!);
        texts.push(text);
      }
      rows.push({ lane, time, eventCount: texts.length, events: `[${texts.join()}]`, heldUnder: null });
    }
  }
  return rows;
}

export function unpack({ events }: OutboxRow): SealedEvent[] {
  return JSON.parse(events);
}

function checkedSize(text: string, { type, key }: SealedEvent): number {
  if (key.length > MAX_KEY_LENGTH && Array.from(key).length > MAX_KEY_LENGTH)
    throw new Error(`An event's key may have ${MAX_KEY_LENGTH} characters, and this ${type}'s has more.`);
  const bytes = Buffer.byteLength(text);
  if (bytes <= MAX_EVENT_BYTES) return bytes;
  throw new Error(`An event may have ${MAX_EVENT_BYTES} bytes, and this ${type} has more. Send ids instead.`);
}
