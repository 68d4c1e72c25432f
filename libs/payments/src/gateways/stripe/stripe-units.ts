import { currencyDigits } from '@openrun/settings';

/** Stripe counts these in whole units, and nearly every other currency in hundredths. */
const ZERO_DECIMAL = new Set('BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF'.split(' '));

/**
 * Undefined where a guess could be wrong a hundredfold: standards disagree on the minor unit of HUF and IDR, among
 * others, and Stripe's docs on UGX. Three-decimal amounts would have to end in 0, which a unit's refund need not.
 */
export function stripeUnitsPerMinorUnit(currency: string): number | undefined {
  // The króna has no fraction, but Stripe still counts it in hundredths.
  if (currency === 'ISK') return 100;
  return currencyDigits(currency) === (ZERO_DECIMAL.has(currency) ? 0 : 2) ? 1 : undefined;
}

export function toStripeAmount({ amount, currency }: { amount: number; currency: string }): number {
  const units = stripeUnitsPerMinorUnit(currency);
  if (!units) throw new Error(`Amounts in ${currency} cannot be given to Stripe exactly.`);
  return amount * units;
}

export function fromStripeAmount(amount: number, currency: string): number {
  return amount / (stripeUnitsPerMinorUnit(currency) ?? 1);
}
