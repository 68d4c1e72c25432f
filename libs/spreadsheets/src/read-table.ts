import { Problem } from '@openrun/http';
import iconv from 'iconv-lite';
import { z } from 'zod';
import { clean, quoted } from './cells.js';
import { Findings } from './findings.js';
import { readCsv } from './read-csv.js';
import { readXlsx } from './read-xlsx.js';
import {
  assertFileSize,
  MAX_COLUMNS,
  tooLarge,
  unreadable,
  type Sheet,
  type SheetCell,
  type SheetRow,
} from './sheet.js';

const HEADER_WITHIN_LINES = 100;

/** Far more than any known column takes. A workbook can repeat one huge text in every row at no cost in size. */
const MAX_CELL_LENGTH = 2000;

/** Excel's own limit. Empty lines count, since they take time too. */
const MAX_LINES = 1_048_576;

const BEFORE_THOUSANDS_COMMA = /^\D{0,4}\d{1,3}$/;
const AFTER_THOUSANDS_COMMA = /^\d{3}(\.\d+)?\D{0,4}$/;

export const importOptionsSchema = z.strictObject({
  dryRun: z
    .stringbool()
    .optional()
    .describe('Check the file and report what would change, changing nothing.'),
  encoding: z
    .string()
    .refine(
      (name) => iconv.encodingExists(name) && !/base64|hex|binary/i.test(name),
      'must be a text encoding, such as cp949 or windows-1252',
    )
    .optional()
    .describe('For CSV that has no byte order mark and is not UTF-8. Korean Excel writes cp949.'),
  sheet: z.string().max(100).optional().describe('The sheet to read, if several have the header.'),
});

export interface ImportOptions extends z.output<typeof importOptionsSchema> {
  /** `done` runs from 0 to 1 in each stage. */
  onProgress?: (stage: 'reading' | 'checking' | 'saving', done: number) => void;
}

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

export interface Layout<Row> {
  columns: { [Field in keyof Row]-?: Column<Row[Field]> };
  maxRows: number;
}

export interface Table<Row> {
  /** The rows without errors. A column that the file lacks is undefined. */
  rows: (Row & { line: number })[];
  headerLine: number;
  ignoredColumns: string[];
  errors: Findings;
}

interface Header {
  sheet: Sheet;
  line: number;
  width: number;
  known: { index: number; field: string; column: Column<unknown> }[];
  ignored: string[];
}

interface SplitAmount {
  line: number;
  field: string;
  left: string;
  right: string;
}

type Columns = Record<string, Column<unknown>>;

/** Reads a CSV or xlsx file by its header, leaving the event loop free. Bad cells are collected, never thrown. */
export async function readTable<Row>(
  file: Buffer,
  layout: Layout<Row>,
  options: ImportOptions,
): Promise<Table<Row>> {
  const header = await chooseHeader(await sheetsOf(file, options), layout.columns);
  const table: Table<Row> = {
    rows: [],
    headerLine: header.line,
    ignoredColumns: header.ignored,
    errors: new Findings(),
  };
  let count = 0;
  let hasShortRows = false;
  const splits: SplitAmount[] = [];
  for await (const { rows, done } of header.sheet.read()) {
    for (const row of rows) {
      if (row.line > MAX_LINES) throw tooLarge(`The file has more than ${MAX_LINES} lines.`);
      if (row.line <= header.line || row.cells.every(isBlank)) continue;
      if (++count > layout.maxRows)
        throw tooLarge(`The file has more than ${layout.maxRows} rows. Split it.`);
      const values = readRow(row, header, table.errors);
      hasShortRows ||= row.cells.length < header.width;
      if (!values) continue;
      table.rows.push(values as Row & { line: number });
      splits.push(...splitAmounts(row, header));
    }
    options.onProgress?.('reading', done);
  }
  // Where rows leave out their last cells, a row's width cannot show that 12,500 is two cells.
  for (const { line, field, left, right } of splits) {
    if (!hasShortRows && !right.startsWith('0')) continue;
    const cause = `${quoted(`${left},${right}`)} may be one amount that its comma split in two`;
    const remedy = `Put quotes around it, or if it is two cells write the first as ${left.replace(/\D/g, '')}.00`;
    table.errors.add(line, field, `${cause}. ${remedy}`);
  }
  if (count === 0) throw unreadable(`The file has no rows below its header on line ${header.line}.`);
  return table;
}

async function sheetsOf(file: Buffer, { encoding, sheet }: ImportOptions): Promise<Sheet[]> {
  if (file.length === 0) throw unreadable('The file is empty.');
  assertFileSize(file.length);
  const signature = file.toString('hex', 0, 4);
  if (signature === 'd0cf11e0') {
    throw unreadable(
      'The file is an old .xls workbook, or has a password. Save it as xlsx or CSV, without one.',
    );
  }
  if (signature !== '504b0304') return readCsv(file, encoding);

  const sheets = await readXlsx(file);
  if (sheet === undefined) return sheets;
  const named = sheets.filter(({ name }) => name === sheet);
  if (named.length === 0)
    throw unreadable(`There is no sheet ${quoted(sheet)}. The workbook has ${namesOf(sheets)}.`);
  return named;
}

async function chooseHeader(sheets: Sheet[], columns: Columns): Promise<Header> {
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

function readRow({ line, cells }: SheetRow, header: Header, errors: Findings): object | undefined {
  if (isShifted(cells, header)) {
    const cause = `has ${cells.length} cells where the header has ${header.width}`;
    errors.add(
      line,
      'row',
      `${cause}; put quotes around a value that holds ${quoted(header.sheet.delimiter!)}`,
    );
    return undefined;
  }
  if (swallowsRows(cells, header)) {
    errors.add(line, 'row', 'runs on into the next rows; look for a quote (") that is not closed');
    return undefined;
  }
  const before = errors.count;
  const values: Record<string, unknown> = { line };
  for (const { index, field, column } of header.known) {
    const cell = cells[index] ?? '';
    if (typeof cell === 'object' && 'fault' in cell) errors.add(line, field, cell.fault);
    else if (typeof cell === 'string' && cell.length > MAX_CELL_LENGTH)
      errors.add(line, field, 'is far too long');
    else if (!isBlank(cell)) {
      const { data, error } = column.cell.safeParse(cell);
      if (error) errors.add(line, field, error.issues[0]!.message);
      values[field] = data;
    } else if ('blank' in column) values[field] = column.blank;
    else errors.add(line, field, 'is empty');
  }
  return errors.count === before ? values : undefined;
}

/** An unquoted `12,000` pushes the later cells to the right. Spare empty cells are harmless otherwise. */
function isShifted(cells: SheetCell[], { sheet, width, known }: Header): boolean {
  if (!sheet.delimiter || cells.length <= width) return false;
  if (!cells.slice(width).every(isBlank)) return true;
  return sheet.delimiter === ',' && known.some(({ index }) => looksSplit(cells, index));
}

function splitAmounts({ line, cells }: SheetRow, { sheet, known }: Header): SplitAmount[] {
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
function swallowsRows(cells: SheetCell[], { sheet: { delimiter }, width, known }: Header): boolean {
  if (!delimiter) return false;
  return known.some(({ index }) => {
    const cell = (cells[index] ?? '') as string;
    return /[\r\n]/.test(cell) && cell.split(delimiter).length >= width;
  });
}

function isBlank(cell: SheetCell): boolean {
  return typeof cell === 'string' && !/[^\s\u200B]/.test(cell);
}

function keyOf(header: string): string {
  return header
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\((required|optional|필수|선택|개)\)|[^\p{L}\p{N}]/gu, '');
}

function namesOf(sheets: Sheet[]): string {
  return sheets.map(({ name = '' }) => quoted(name)).join(', ');
}
