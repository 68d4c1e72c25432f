import type { Message } from '../transport.js';

interface NewRecord {
  offsetDelta: number;
  timestampDelta: number;
  key: string;
  value: string | Buffer;
  headers?: Record<string, string>;
}

/** What kafkajs's reader offers. */
interface Decoder {
  buffer: Buffer;
  offset: number;
  readVarInt(): number;
  readVarIntBytes(): Buffer | null;
}

interface BatchContext {
  firstOffset: string;
  isControlBatch: boolean;
}

/** kafkajs copies each message and sets the deltas. On Node 20 that is ten times faster if they are already there. */
export function toRecord({ key, value, headers }: Message): NewRecord {
  return { key, value, headers, offsetDelta: 0, timestampDelta: 0 };
}

/**
 * One record of a Kafka batch. It stands in for kafkajs's own encoder, and gives the same bytes. They are gathered
 * as text, a character for each byte, since a call into `Buffer` for each field would cost more than all the rest.
 */
export function encodeRecord({ offsetDelta, timestampDelta, key, value, headers = {} }: NewRecord): {
  buf: Buffer;
  buffer: Buffer;
} {
  const names = Object.keys(headers);
  // The zero is the attributes, of which there are none.
  let bytes = `\0${varint(timestampDelta)}${varint(offsetDelta)}${sized(key)}${sized(value)}${varint(names.length)}`;
  for (const name of names) bytes += sized(name) + sized(headers[name]!);
  const buffer = Buffer.from(varint(bytes.length) + bytes, 'latin1');
  return { buf: buffer, buffer };
}

/** Stands in for kafkajs's own decoder. */
export function decodeRecord(decoder: Decoder, batchContext: BatchContext): FetchedRecord {
  return new FetchedRecord(decoder, batchContext);
}

/**
 * A record that stays bytes, and is read each time it is asked. A consumer skips most of what it fetches, and
 * holds all of it until the offsets are committed.
 */
export class FetchedRecord {
  /** For the consumer to fill in. */
  topic = '';
  readonly offset: string;
  readonly isControlRecord: boolean;
  private readonly keyAt: number;
  private readonly valueAt: number;
  private readonly headersAt: number;

  constructor(
    private readonly decoder: Decoder,
    readonly batchContext: BatchContext,
  ) {
    // Past the attributes and the timestamp, whose last byte is the first that is below 128.
    decoder.offset += 1;
    while (decoder.buffer[decoder.offset++]! > 0x7f);
    this.offset = String(Number(batchContext.firstOffset) + decoder.readVarInt());
    this.isControlRecord = batchContext.isControlBatch;
    this.keyAt = decoder.offset;
    this.skipField();
    this.valueAt = decoder.offset;
    this.skipField();
    this.headersAt = decoder.offset;
  }

  get key(): string {
    return this.fieldAt(this.keyAt);
  }

  /** As bytes, so that a message which is not text can be parked unchanged. */
  get value(): Buffer | string {
    this.decoder.offset = this.valueAt;
    return this.decoder.readVarIntBytes() ?? '';
  }

  get headers(): Record<string, string> {
    const { decoder, headersAt } = this;
    // If there is a character for each byte, as is usual, the fields can be cut from one string.
    const text = decoder.buffer.toString('utf8', headersAt);
    const readField =
      text.length === decoder.buffer.length - headersAt
        ? (): string => text.slice(this.skipField() - headersAt, decoder.offset - headersAt)
        : (): string => this.fieldAt(decoder.offset);

    const headers: Record<string, string> = {};
    decoder.offset = headersAt;
    for (let left = decoder.readVarInt(); left > 0; left -= 1) headers[readField()] = readField();
    return headers;
  }

  private fieldAt(offset: number): string {
    this.decoder.offset = offset;
    return this.decoder.buffer.toString('utf8', this.skipField(), this.decoder.offset);
  }

  /** Returns where the field's bytes began. One that is missing has the length -1. */
  private skipField(): number {
    const length = Math.max(0, this.decoder.readVarInt());
    return (this.decoder.offset += length) - length;
  }
}

const BEYOND_ASCII = /[\u0080-\uffff]/;

function sized(field: string | Buffer): string {
  const isBytes = typeof field === 'string' && !BEYOND_ASCII.test(field);
  const bytes = isBytes ? field : Buffer.from(field).toString('latin1');
  return varint(bytes.length) + bytes;
}

/** Seven bits to a byte, after doubling: the lowest bit is the sign, and nothing here is negative. */
function varint(value: number): string {
  let bytes = '';
  let rest = value * 2;
  for (; rest > 0x7f; rest >>>= 7) bytes += String.fromCharCode((rest & 0x7f) | 0x80);
  return bytes + String.fromCharCode(rest);
}
