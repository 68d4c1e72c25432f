/** Reads `12,000` or `12.50` as minor units, digit by digit. Undefined for anything else, such as `12,50`. */
export function parseAmount(typed: string, digits: number): number | undefined {
  const [, whole, fraction = ''] = /^(\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d+))?$/.exec(typed.trim()) ?? [];
  if (whole === undefined || fraction.length > digits) return undefined;
  const amount = Number(whole.replaceAll(',', '') + fraction.padEnd(digits, '0'));
  return Number.isSafeInteger(amount) ? amount : undefined;
}

/** The inverse of `parseAmount`. */
export function typeAmount(amount: number, digits: number): string {
  return (amount / 10 ** digits).toFixed(digits);
}
