export { codeCell, flagCell, quoted, textCell } from './cells.js';
export {
  Findings,
  IMPORT_REFUSALS,
  importReportSchema,
  type Finding,
  type ImportReport,
} from './findings.js';
export { inBatches } from './in-batches.js';
export { countCell, Currency } from './numbers.js';
export { importOptionsSchema, readTable, type ImportOptions, type Layout, type Table } from './read-table.js';
export { assertFileSize, MAX_FILE_BYTES } from './sheet.js';
export { WallClock } from './times.js';
export { csvDownload, writeCsv, type Cell, type Rows } from './write-csv.js';
