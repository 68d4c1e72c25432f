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
