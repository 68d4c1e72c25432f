import { Problem } from '@openrun/http';
import type { z } from 'zod';
import { clean, quoted } from './cells.js';
import { Findings } from './findings.js';
import { isBlank, MAX_COLUMNS, tooLarge, unreadable, type Sheet } from './sheet.js';

const HEADER_WITHIN_LINES = 100;

export interface Column<Value> {
  /** Other headers than its own name. Case, spaces and punctuation do not count. */
  aliases: string[];
  cell: z.ZodType<Value>;
  /** The header must have it. */
  required?: boolean;
  /** Its values are often written with a thousands comma, which splits a CSV cell that has no quotes. */
  isAmount?: boolean;
  /** What an empty cell stands for. Without it, an empty cell is an error. */
  blank?: Value;
}

export interface Header {
  sheet: Sheet;
  line: number;
  width: number;
  known: { index: number; field: string; column: Column<unknown> }[];
  ignored: string[];
}

type Columns = Record<string, Column<unknown>>;

/** Finds the header, and with it the sheet or the delimiter that the file is to be read by. */
export async function chooseHeader(sheets: Sheet[], columns: Columns): Promise<Header> {
  const candidates: Header[] = [];
  let failure: Problem | undefined;
  for (const sheet of sheets) {
    try {
      candidates.push(...(await findHeader(sheet, columns)));
    } catch (error) {
      // A text may be malformed under every delimiter but its own.
      if (!sheet.delimiter || !(error instanceof Problem) || error.code === 'wrong_encoding') throw error;
      failure ??= error;
    }
  }
  const complete = candidates.filter((header) => lacking(header, columns).length === 0);
  if (complete.length > 1 && !complete[0]!.sheet.delimiter) {
    const names = namesOf(complete.map(({ sheet }) => sheet));
    throw unreadable(
      `The sheets ${names} all have the header. Name one with the sheet option (--sheet, or ?sheet=).`,
    );
  }
  const header = complete[0] ?? candidates[0];
  if (!header) {
    const names = Object.keys(columns).join(', ');
    throw (
      failure ??
      unreadable(`No header in the first ${HEADER_WITHIN_LINES} lines. It needs two or more of: ${names}.`)
    );
  }
  assertSound(header, columns);
  return header;
}

/** The first row that names two known columns and all the required ones, or else the nearest miss. */
async function findHeader(sheet: Sheet, columns: Columns): Promise<Header[]> {
  const fields = new Map(
    Object.entries(columns).flatMap(([field, { aliases }]) =>
      [field, ...aliases].map((name) => [keyOf(name), field]),
    ),
  );
  let partial: Header[] = [];
  for await (const { rows } of sheet.read()) {
    for (const { line, cells } of rows) {
      if (line > HEADER_WITHIN_LINES) return partial;
      const header: Header = { sheet, line, width: cells.length, known: [], ignored: [] };
      cells.slice(0, MAX_COLUMNS).forEach((cell, index) => {
        if (typeof cell !== 'string' || isBlank(cell)) return;
        const field = fields.get(keyOf(cell.slice(0, 100)));
        if (field) header.known.push({ index, field, column: columns[field]! });
        else header.ignored.push(clean(cell.slice(0, 100)));
      });
      if (header.known.length < 2) continue;
      if (lacking(header, columns).length === 0) return [header];
      if (partial.length === 0) partial = [header];
    }
  }
  return partial;
}

function lacking({ known }: Header, columns: Columns): string[] {
  return Object.keys(columns).filter(
    (name) => columns[name]!.required && !known.some(({ field }) => field === name),
  );
}

function assertSound(header: Header, columns: Columns): void {
  const { line, known, width } = header;
  if (width > MAX_COLUMNS) throw tooLarge(`The header has more than ${MAX_COLUMNS} columns.`);
  const errors = new Findings();
  for (const field of lacking(header, columns)) errors.add(line, field, 'the header lacks this column');
  for (const { field, index } of known) {
    const first = known.find((other) => other.field === field)!.index;
    if (first < index)
      errors.add(line, field, `columns ${first + 1} and ${index + 1} both stand for it; rename one`);
  }
  errors.refuseIfAny();
}

function keyOf(header: string): string {
  return header
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\((required|optional|필수|선택|개)\)|[^\p{L}\p{N}]/gu, '');
}

export function namesOf(sheets: Sheet[]): string {
  return sheets.map(({ name = '' }) => quoted(name)).join(', ');
}
