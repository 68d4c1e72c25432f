import fc from 'fast-check';
import { parseAmount, typeAmount } from './amounts';

test('an amount survives being put in a field and read back, in any currency', () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 0, max: 10_000_000_000 }),
      fc.constantFrom(0, 2, 3),
      (amount, digits) => parseAmount(typeAmount(amount, digits), digits) === amount,
    ),
    { seed: 1 },
  );
});

test.each([
  ['12,000', 0, 12_000],
  [' 19.9 ', 2, 1990],
  ['1,234.56', 2, 123_456],
  ['12,50', 2, undefined],
  ['12.000', 0, undefined],
  ['1.005', 2, undefined],
  ['-5', 0, undefined],
  ['1e3', 0, undefined],
  ['', 0, undefined],
])('%p with %i decimals is %p', (typed, digits, amount) => {
  expect(parseAmount(typed, digits)).toBe(amount);
});
