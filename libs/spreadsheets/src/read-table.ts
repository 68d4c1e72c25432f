import iconv from 'iconv-lite';
import { z } from 'zod';
import { quoted } from './cells.js';
import { Findings } from './findings.js';
import { chooseHeader, namesOf, type Column, type Header } from './header.js';
import { readCsv } from './read-csv.js';
import { readXlsx } from './read-xlsx.js';
import { assertFileSize, isBlank, tooLarge, unreadable, type Sheet, type SheetRow } from './sheet.js';
import { isShifted, splitAmounts, swallowsRows, type SplitAmount } from './stray-punctuation.js';

/** Far more than any known column takes. A workbook can repeat one huge text in every row at no cost in size. */
const MAX_CELL_LENGTH = 2000;

/** Excel's own limit. Empty lines count, since they take time too. */
const MAX_LINES = 1_048_576;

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
