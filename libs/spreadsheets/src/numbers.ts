import { currencyDigits } from '@openrun/settings';
import type { z } from 'zod';
import { cellOf, Misfit, textOf, type FilledCell } from './cells.js';

const MAX_LENGTH = 40;

/** What people write beside an amount, apart from the code and the symbols that Intl knows. */
const LOCAL_MARKS: Record<string, string[]> = {
  KRW: ['원', '\\'],
  JPY: ['円', '\\'],
  CNY: ['元'],
  USD: ['US$'],
};

const NUMBER =
  /^(?<whole>[1-9]\d{0,2}(?<group>[,.' ’])(?:\d{2,3}\k<group>)*\d{3}|\d*)(?:(?<mark>[.,])(?<fraction>\d+))?$/;

/** Amounts as people write them, in the major unit: 12.50 is 1250 cents. */
export class Currency {
  private readonly digits: number;
  readonly marks: string[];

  constructor(readonly code: string) {
    const formats = (['symbol', 'narrowSymbol'] as const).map(
      (currencyDisplay) =>
        new Intl.NumberFormat('en', { style: 'currency', currency: code, currencyDisplay }),
    );
    const symbols = formats.map(
      (format) => format.formatToParts(1).find(({ type }) => type === 'currency')!.value,
    );
    this.digits = currencyDigits(code);
    this.marks = [code, ...(LOCAL_MARKS[code] ?? []), ...symbols];
  }

  toMajor(minor: number): number {
    return minor / 10 ** this.digits;
  }

  cell(max: number): z.ZodType<number> {
    return cellOf((cell) => {
      const amount = readNumber(cell, this.digits, this.marks, `an amount in ${this.code}`);
      return typeof amount === 'number' && amount > max
        ? new Misfit(`is more than ${this.toMajor(max)}`)
        : amount;
    });
  }
}

export function countCell(min: number, max: number): z.ZodType<number> {
  return cellOf((cell) => {
    const count = readNumber(cell, 0, ['개', 'EA', 'PCS'], 'a whole number');
    return typeof count === 'number' && (count < min || count > max)
      ? new Misfit(`must be from ${min} to ${max}`)
      : count;
  });
}

/** The number times 10^digits, worked out on its text so that nothing is rounded. */
function readNumber(cell: FilledCell, digits: number, marks: string[], kind: string): number | Misfit {
  const isTyped = typeof cell !== 'string' && 'number' in cell;
  let text = textOf(isTyped ? { ...cell, format: 'General' } : cell);
  if (text.length > MAX_LENGTH) return new Misfit(`is not ${kind}`);
  if (/^\d+$/.test(text)) return Number(text + '0'.repeat(digits));

  text = text.normalize('NFKC').toUpperCase();
  for (const mark of marks) {
    if (text.startsWith(mark)) text = text.slice(mark.length).trim();
    else if (text.endsWith(mark)) text = text.slice(0, -mark.length).trim();
  }
  if (/^[-−(].*\d/.test(text)) return new Misfit('must not be negative');
  if (/\dE[+-]?\d/.test(text)) return new Misfit('has an exponent, and may be rounded. Write it out in full');

  // One mark before three digits is the only spelling that means different things in different countries.
  const lone = /^[1-9]\d{0,2}([.,])\d{3}$/.exec(text)?.[1];
  if (lone && !isTyped && (lone === '.') !== digits >= 3) {
    const thousands = text.replace(lone, '');
    return new Misfit(
      `is ambiguous. Write ${thousands} if "${lone}" separates thousands, or else ${Number(thousands) / 1000}`,
    );
  }
  const {
    whole,
    group,
    mark,
    fraction = '',
  }: Record<string, string | undefined> = (lone === '.'
    ? { whole: text.slice(0, -4), fraction: text.slice(-3) }
    : NUMBER.exec(text)?.groups) ?? {};
  if (whole === undefined || whole + fraction === '' || (mark && mark === group))
    return new Misfit(`is not ${kind}`);
  // `12,00` won is more likely a slip than twelve.
  if (mark === ',' && fraction.length > digits) return new Misfit('has a misplaced comma');
  if (/[1-9]/.test(fraction.slice(digits))) return new Misfit(`has too many decimals for ${kind}`);
  return Number(whole.replace(/\D/g, '') + fraction.slice(0, digits).padEnd(digits, '0'));
}
