import { Problem } from '@openrun/http';

/** CSV has only text. A workbook also has numbers, dates, and cells whose value cannot be known. */
export type SheetCell = string | { number: number; format: string } | { date: string } | { fault: string };

export interface SheetRow {
  /** The line of a text file, or the row number that Excel shows. */
  line: number;
  cells: SheetCell[];
}

/** One way to read a file: a workbook's sheet, or a text with one delimiter. */
export interface Sheet {
  name?: string;
  delimiter?: string;
  /** From the top, a few at a time. `done` is the share of the sheet that has been read. */
  read(): AsyncIterable<{ rows: SheetRow[]; done: number }>;
}

export const MAX_FILE_BYTES = 32 * 2 ** 20;
export const MAX_ROW_BYTES = 2 ** 20;
export const MAX_COLUMNS = 1000;

/** How much is parsed before the event loop gets a turn. */
export const CHUNK_BYTES = 32 * 1024;

export function unreadable(detail: string): Problem {
  return new Problem(422, 'unreadable_file', detail);
}

export function tooLarge(detail: string): Problem {
  return new Problem(413, 'file_too_large', detail);
}

export function assertFileSize(bytes: number): void {
  if (bytes > MAX_FILE_BYTES) throw tooLarge(`The file is larger than ${MAX_FILE_BYTES / 2 ** 20} MB.`);
}

export function isBlank(cell: SheetCell): boolean {
  return typeof cell === 'string' && !/[^\s\u200B]/.test(cell);
}
