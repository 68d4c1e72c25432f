import { fromStripeAmount, stripeUnitsPerMinorUnit, toStripeAmount } from './stripe-units.js';

test.each([
  ['KRW', 500],
  ['JPY', 500],
  ['USD', 500],
  ['ISK', 50_000],
])('500 minor units of %s are %d to Stripe', (currency, expected) => {
  expect(toStripeAmount({ amount: 500, currency })).toBe(expected);
  expect(fromStripeAmount(expected, currency)).toBe(500);
});

test.each(['KWD', 'UGX'])('%s is refused rather than guessed at', (currency) => {
  expect(stripeUnitsPerMinorUnit(currency)).toBeUndefined();
  expect(() => toStripeAmount({ amount: 500, currency })).toThrow(currency);
});
