import { createRequire } from 'node:module';
import fc from 'fast-check';
import { encodeRecord } from './encode-record.js';

const original = createRequire(import.meta.url)('kafkajs/src/protocol/recordBatch/record/v0');

test('records are encoded to the same bytes as kafkajs gives, and stay so while others are encoded', () => {
  const text = fc.string({ unit: 'grapheme', maxLength: 300, size: 'max' });
  const record = fc.record({
    offsetDelta: fc.nat(100_000),
    timestampDelta: fc.nat(100_000),
    key: text,
    value: fc.oneof(
      text,
      fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    ),
    headers: fc.dictionary(fc.string(), text, { maxKeys: 4 }),
  });
  const hex = ({ buffer }: any) => buffer.toString('hex');
  expect(original).not.toBe(encodeRecord);
  fc.assert(
    fc.property(fc.array(record, { maxLength: 4 }), (records) => {
      expect(records.map(encodeRecord).map(hex)).toEqual(records.map(original).map(hex));
    }),
    { seed: 5 },
  );
});
