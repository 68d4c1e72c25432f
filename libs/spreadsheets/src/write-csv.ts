import { pipeline, Readable } from 'node:stream';
import { StreamableFile } from '@nestjs/common';
import { stringify } from 'csv-stringify';
import { guardInnerFormulas } from './inner-formulas.js';

export type Cell = string | number | boolean | Date | null | undefined;

export type Rows = Iterable<Cell[]> | AsyncIterable<Cell[]>;

/** The library looks at the first character only, and some spreadsheets trim a cell before they read it. */
const INDENTED_FORMULA = /^[^\S\t\r]\s*[=+\-@]/;

/**
 * CSV that Excel opens as UTF-8. Text that could run as a formula gets a leading apostrophe, so pass numbers as
 * numbers. Rows are drawn only as fast as they are read, and an error among them fails the stream.
 */
export function writeCsv(header: readonly string[], rows: Rows): Readable {
  const csv = stringify({
    bom: true,
    record_delimiter: 'windows',
    header: true,
    columns: [...header],
    escape_formulas: true,
    quoted_match: /[\r\n\t;]/,
    cast: {
      string: (text) => guardInnerFormulas(INDENTED_FORMULA.test(text) ? `'${text}` : text),
      boolean: String,
      date: (date) => date.toISOString(),
    },
  });
  // The pipeline destroys `csv` with any error, which is how its reader learns of it.
  return pipeline(Readable.from(rows), csv, () => undefined);
}

/** What a route returns to send a CSV file. `fileName` is ours, never a user's. */
export function csvDownload(fileName: string, header: readonly string[], rows: Rows): StreamableFile {
  return new StreamableFile(writeCsv(header, rows), {
    type: 'text/csv; charset=utf-8',
    disposition: `attachment; filename="${fileName}"`,
  });
}
