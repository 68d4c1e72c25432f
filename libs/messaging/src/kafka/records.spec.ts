import { createRequire } from 'node:module';
import fc from 'fast-check';
import { decodeRecord, encodeRecord } from './records.js';

const require = createRequire(import.meta.url);
const original = require('kafkajs/src/protocol/recordBatch/record/v0');
const Decoder = require('kafkajs/src/protocol/decoder');

const text = fc.string({ unit: 'grapheme', maxLength: 300, size: 'max' });
const fields = {
  offsetDelta: fc.nat(100_000),
  timestampDelta: fc.nat(100_000),
  key: text,
  value: fc.oneof(
    text,
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  ),
  headers: fc.dictionary(fc.stringMatching(/^[a-z]\w*$/), text, { maxKeys: 4, noNullPrototype: true }),
};

test('records are encoded to the same bytes as kafkajs gives', () => {
  const hex = ({ buffer }: any) => buffer.toString('hex');
  expect(original).not.toBe(encodeRecord);
  fc.assert(
    fc.property(fc.record(fields), (record) => {
      expect(hex(encodeRecord(record))).toBe(hex(original(record)));
    }),
    { seed: 5 },
  );
});

test('what another producer may write is decoded whole, a missing key or value and any time included', () => {
  const foreign = fc.record({
    ...fields,
    timestampDelta: fc.integer({ min: -(2 ** 40), max: 2 ** 40 }),
    key: fc.option(fields.key),
    value: fc.option(fields.value),
  });
  fc.assert(
    fc.property(foreign, (record) => {
      const body = new Decoder(new Decoder(original(record).buffer).readVarIntBytes());
      expect(decodeRecord(body, { firstOffset: '9000000000', isControlBatch: false })).toMatchObject({
        offset: String(9_000_000_000 + record.offsetDelta),
        key: record.key ?? '',
        value: record.value === null ? '' : Buffer.from(record.value),
        headers: record.headers,
      });
    }),
    { seed: 5 },
  );
});
