import fc from 'fast-check';
import { pack, unpack } from './packing.js';

const sealed = (key: string, index: number, padding: number) => ({
  id: String(index),
  type: 'test.noted',
  topic: 'notes',
  key,
  time: index,
  data: { padding: '가'.repeat(padding) },
});

test('packing keeps every event, each key in one lane and in order, in rows of bounded size', () => {
  const draft = fc.tuple(fc.string({ unit: 'grapheme', maxLength: 1 }), fc.constantFrom(0, 100, 30_000));
  fc.assert(
    fc.property(fc.array(draft, { maxLength: 60, size: 'max' }), (drafts) => {
      const events = drafts.map(([key, padding], index) => sealed(key, index, padding));
      const rows = pack(events).map((row, id) => ({ ...row, id }));

      for (const row of rows) {
        expect(unpack(row)).toHaveLength(row.eventCount);
        expect(Buffer.byteLength(row.events)).toBeLessThan(150_000);
      }
      for (const key of new Set(events.map((event) => event.key))) {
        const ofKey = (event) => event.key === key;
        const holding = rows.filter((row) => unpack(row).some(ofKey));
        expect(new Set(holding.map(({ lane }) => lane)).size).toBe(1);
        expect(holding.flatMap(unpack).filter(ofKey)).toEqual(events.filter(ofKey));
      }
    }),
    { seed: 11, numRuns: 25 },
  );
});

test('an event past the size limit is refused when it is written', () => {
  expect(() => pack([sealed('key', 0, 100_000)])).toThrow('An event may have 262144 bytes');
  expect(() => pack([sealed('k'.repeat(256), 0, 0)])).toThrow('key may have 255 characters');
});
