/** Intl's formatters are slow to make, so their answers are kept. */
const known = new Map<string, number>();

/** The decimals in an amount: 0 for KRW, and 2 for USD, where 1250 minor units are $12.50. */
export function currencyDigits(currency: string): number {
  const digits =
    known.get(currency) ??
    new Intl.NumberFormat('en', { style: 'currency', currency }).resolvedOptions().maximumFractionDigits!;
  known.set(currency, digits);
  return digits;
}
