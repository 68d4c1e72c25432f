interface KafkaRecord {
  offsetDelta: number;
  timestampDelta: number;
  key: string;
  value: string | Buffer;
  headers?: Record<string, string>;
}

/** One record of a Kafka batch, in one buffer. It stands in for kafkajs's own encoder, and gives the same bytes. */
export function encodeRecord({ offsetDelta, timestampDelta, key, value, headers = {} }: KafkaRecord): {
  buf: Buffer;
  buffer: Buffer;
} {
  // The zero is the attributes, of which there are none. Text is preceded by its length.
  const fields = [
    0,
    timestampDelta,
    offsetDelta,
    ...sized(key),
    ...sized(value),
    Object.keys(headers).length,
  ];
  for (const name in headers) fields.push(...sized(name), ...sized(headers[name]!));

  let size = 0;
  fields.forEach((field, index) => {
    size += typeof field === 'number' ? varintSize(field) : (fields[index - 1] as number);
  });

  const buffer = Buffer.allocUnsafe(varintSize(size) + size);
  let at = writeVarint(buffer, 0, size);
  for (const field of fields) {
    if (typeof field === 'number') at = writeVarint(buffer, at, field);
    else at += typeof field === 'string' ? buffer.write(field, at) : field.copy(buffer, at);
  }
  return { buf: buffer, buffer };
}

/** What kafkajs's reader offers. */
interface Decoder {
  buffer: Buffer;
  offset: number;
  readVarInt(): number;
  readVarIntBytes(): Buffer | null;
}

/** Stands in for kafkajs's own decoder. It gives the key and headers as text, and leaves out the timestamp. */
export function decodeRecord(
  decoder: Decoder,
  batchContext: { firstOffset: string; isControlBatch: boolean },
): object {
  const { buffer } = decoder;
  const readText = (): string => {
    const length = Math.max(0, decoder.readVarInt());
    return buffer.toString('utf8', decoder.offset, (decoder.offset += length));
  };

  // Past the attributes and the timestamp, whose last byte is the first that is below 128.
  decoder.offset += 1;
  while (buffer[decoder.offset++]! > 0x7f);
  const offset = String(Number(batchContext.firstOffset) + decoder.readVarInt());
  const key = readText();
  const value = decoder.readVarIntBytes();
  const headers: Record<string, string> = {};
  for (let left = decoder.readVarInt(); left > 0; left -= 1) headers[readText()] = readText();
  return { offset, key, value, headers, isControlRecord: batchContext.isControlBatch, batchContext };
}

function sized(text: string | Buffer): [number, string | Buffer] {
  return [Buffer.byteLength(text), text];
}

/** Seven bits to a byte, after doubling: the lowest bit is the sign, and nothing here is negative. */
function writeVarint(buffer: Buffer, at: number, value: number): number {
  let rest = value * 2;
  for (; rest > 0x7f; rest >>>= 7) buffer[at++] = rest | 0x80;
  buffer[at] = rest;
  return at + 1;
}

function varintSize(value: number): number {
  return Math.ceil((33 - Math.clz32(value)) / 7);
}
