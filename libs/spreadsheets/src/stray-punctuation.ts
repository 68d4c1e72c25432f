import type { Header } from './header.js';
import { isBlank, type SheetCell, type SheetRow } from './sheet.js';

const BEFORE_THOUSANDS_COMMA = /^\D{0,4}\d{1,3}$/;
const AFTER_THOUSANDS_COMMA = /^\d{3}(\.\d+)?\D{0,4}$/;

export interface SplitAmount {
  line: number;
  field: string;
  left: string;
  right: string;
}

/** An unquoted `12,000` pushes the later cells to the right. Spare empty cells are harmless otherwise. */
export function isShifted(cells: SheetCell[], { sheet, width, known }: Header): boolean {
  if (!sheet.delimiter || cells.length <= width) return false;
  if (!cells.slice(width).every(isBlank)) return true;
  return sheet.delimiter === ',' && known.some(({ index }) => looksSplit(cells, index));
}

export function splitAmounts({ line, cells }: SheetRow, { sheet, known }: Header): SplitAmount[] {
  if (sheet.delimiter !== ',') return [];
  return known
    .filter(({ column, index }) => column.isAmount && looksSplit(cells, index))
    .map(({ field, index }) => ({
      line,
      field,
      left: cells[index] as string,
      right: cells[index + 1] as string,
    }));
}

function looksSplit(cells: SheetCell[], index: number): boolean {
  const [left = '', right = ''] = cells.slice(index, index + 2) as string[];
  return BEFORE_THOUSANDS_COMMA.test(left) && AFTER_THOUSANDS_COMMA.test(right);
}

/** A stray quote runs to the next one, and leaves a cell whose inner line break has a row's delimiters around it. */
export function swallowsRows(cells: SheetCell[], { sheet: { delimiter }, width, known }: Header): boolean {
  if (!delimiter) return false;
  return known.some(({ index }) => {
    const cell = (cells[index] ?? '') as string;
    return /[\r\n]/.test(cell) && cell.split(delimiter).length >= width;
  });
}
