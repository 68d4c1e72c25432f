export { csvDownload, writeCsv, type Cell, type Rows } from './write-csv.js';
