import fc from 'fast-check';
import { amountOff } from './discount.js';

const seeded = { seed: 20_000, numRuns: 500 };
const subtotals = fc.oneof(fc.nat(1000), fc.maxSafeNat());
const percents = fc.integer({ min: 1, max: 100 });
const amounts = fc.integer({ min: 1, max: 10_000_000_000 });

test('a percentage is the largest whole amount that is not above the exact share', () => {
  fc.assert(
    fc.property(subtotals, percents, (subtotal, percent) => {
      const off = amountOff({ type: 'percent', percent }, subtotal);
      const shortBy = BigInt(subtotal) * BigInt(percent) - BigInt(off) * 100n;
      expect(Number(shortBy)).toBeGreaterThanOrEqual(0);
      expect(Number(shortBy)).toBeLessThan(100);
    }),
    seeded,
  );
});

test.each([
  [100, 29, 29],
  [100, 57, 57],
  [999, 10, 99],
  [21_000, 20, 4200],
])('%i at %i percent gives %i off, whatever floating point would say', (subtotal, percent, off) => {
  expect(amountOff({ type: 'percent', percent }, subtotal)).toBe(off);
});

test('a cap lowers a percentage to itself, and never raises it', () => {
  fc.assert(
    fc.property(subtotals, percents, amounts, (subtotal, percent, maxAmount) => {
      const uncapped = amountOff({ type: 'percent', percent }, subtotal);
      const off = amountOff({ type: 'percent', percent, maxAmount }, subtotal);
      expect(off).toBe(uncapped > maxAmount ? maxAmount : uncapped);
    }),
    seeded,
  );
});

test('a fixed amount is taken in full, or leaves nothing to pay', () => {
  fc.assert(
    fc.property(subtotals, amounts, (subtotal, amount) => {
      expect(subtotal - amountOff({ type: 'fixed', amount }, subtotal)).toBe(Math.max(0, subtotal - amount));
    }),
    seeded,
  );
});
