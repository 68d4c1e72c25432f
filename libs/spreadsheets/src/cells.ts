import { format } from 'numfmt';
import { z } from 'zod';
import { unguardInnerFormulas } from './inner-formulas.js';
import type { SheetCell } from './sheet.js';

export type FilledCell = Exclude<SheetCell, { fault: string }>;

/** Why a cell cannot be read, worded to follow the cell's value. */
export class Misfit {
  constructor(readonly reason: string) {}
}

/** Excel keeps 15 significant digits, and turns the later ones to 0. */
const EXACT_BELOW = 1e15;
const RETYPE = 'Format the column as Text and enter it again';
const FLAGS = new Map([
  ...['true', 'yes', 'y', '1', '예', '네'].map((word) => [word, true] as const),
  ...['false', 'no', 'n', '0', '아니오', '아니요'].map((word) => [word, false] as const),
]);

export function cellOf<Value>(read: (cell: FilledCell) => Value | Misfit): z.ZodType<Value> {
  return z.transform((cell: unknown, context) => {
    const value = read(cell as FilledCell);
    if (!(value instanceof Misfit)) return value;
    context.addIssue(`${quoted(textOf(cell as FilledCell))} ${value.reason}`);
    return z.NEVER;
  });
}

export const textCell = cellOf(readText);

/** A sku or a tracking number, of which every character counts. */
export const codeCell = cellOf((cell) => {
  const text = readText(cell);
  const isRounded =
    typeof cell === 'string'
      ? /^\d([.,]\d+)?E\+\d\d$/i.test(cell.trim())
      : 'number' in cell && cell.number >= EXACT_BELOW;
  return isRounded ? new Misfit(`is a long number that Excel has rounded. ${RETYPE}`) : text;
});

export const flagCell = cellOf(
  (cell) => FLAGS.get(textOf(cell).toLowerCase()) ?? new Misfit('must be true or false'),
);

function readText(cell: FilledCell): string | Misfit {
  if (typeof cell !== 'string' && 'date' in cell)
    return new Misfit(`was turned into a date by Excel. ${RETYPE}`);
  // Exports guard text with a leading apostrophe, or keep its zeros by writing it as ="007".
  return unguardInnerFormulas(textOf(cell))
    .replace(/^'(?=[=+\-@＝＋－＠])/, '')
    .replace(/^="([^"]*)"$/, '$1');
}

export function textOf(cell: FilledCell): string {
  if (typeof cell === 'string') return clean(cell);
  if ('date' in cell) return cell.date;
  // A format such as 00000 is how a number cell shows leading zeros.
  const pads = /^0[0\\ -]+$|^"[^"]*"[0\\ -]+$/.test(cell.format) && Number.isInteger(cell.number);
  return pads
    ? format(cell.format, cell.number, { nbsp: false })
    : String(Number(cell.number.toPrecision(15)));
}

/** macOS decomposes Korean syllables, which then look the same and compare differently. */
export function clean(text: string): string {
  return text.replaceAll('\u200B', '').trim().replace(/\r\n?/g, '\n').normalize('NFC');
}

export function quoted(text: string): string {
  return JSON.stringify(text.length > 70 ? `${text.slice(0, 70).toWellFormed()}…` : text);
}
