import { isAscii, isUtf8 } from 'node:buffer';
import { finished } from 'node:stream/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Problem } from '@openrun/http';
import { CsvError, parse } from 'csv-parse';
import iconv from 'iconv-lite';
import { CHUNK_BYTES, MAX_ROW_BYTES, tooLarge, unreadable, type Sheet, type SheetRow } from './sheet.js';

const DELIMITERS = [',', ';', '\t', '|'];
const BYTE_ORDER_MARKS = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };
const LINE_BREAK = /\r\n?|\n/g;

/** The text under each delimiter. Only the right one shows a header. */
export function readCsv(file: Buffer, askedFor = 'utf-8'): Sheet[] {
  const start = file.toString('hex', 0, 3);
  const encoding = Object.entries(BYTE_ORDER_MARKS).find(([mark]) => start.startsWith(mark))?.[1] ?? askedFor;
  // Most legacy encodings accept any bytes, so a wrong one would garble the text without a sign.
  if (!/^utf/i.test(encoding) && !isAscii(file) && isUtf8(file)) {
    throw new Problem(
      422,
      'wrong_encoding',
      `The file is UTF-8, not ${encoding}. Leave out the encoding option.`,
    );
  }
  return DELIMITERS.map((delimiter) => ({ delimiter, read: () => readRows(file, encoding, delimiter) }));
}

async function* readRows(file: Buffer, encoding: string, delimiter: string): ReturnType<Sheet['read']> {
  // Node's own decoder lacks the 8,822 Korean syllables that CP949 adds to EUC-KR.
  const decoder = iconv.getDecoder(encoding);
  const rows: SheetRow[] = [];
  let line = 1;
  let undecodable: number | undefined;
  let rowStart = 0;
  let offset = 0;

  const parser = parse({
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
    // Taken here and not from the stream, which would drop the rows before an error.
    on_record(cells: string[]) {
      const text = cells.join();
      if (/[\0\uFFFD]/.test(text)) undecodable ??= line;
      rows.push({ line, cells });
      line += 1 + (text.match(LINE_BREAK)?.length ?? 0);
      rowStart = offset;
      return null;
    },
  }).resume();
  const ended = finished(parser).catch((error: unknown) => error);

  for (; offset < file.length && !parser.destroyed; offset += CHUNK_BYTES) {
    parser.write(decoder.write(file.subarray(offset, offset + CHUNK_BYTES)));
    await nextTurn();
    if (undecodable) throw wrongEncoding(undecodable, encoding);
    yield { rows: rows.splice(0), done: offset / file.length };
    if (offset - rowStart > MAX_ROW_BYTES) {
      throw tooLarge(
        `The row on line ${line} is longer than 1 MB. Look there for a quote (") that is never closed.`,
      );
    }
  }
  parser.end(decoder.end());
  const error = await ended;
  if (undecodable) throw wrongEncoding(undecodable, encoding);
  yield { rows, done: 1 };
  if (error instanceof CsvError)
    throw unreadable(`Line ${line} opens a quote (") that is not closed at the end of its cell.`);
  if (error) throw error;
}

function wrongEncoding(line: number, encoding: string): Problem {
  return new Problem(
    422,
    'wrong_encoding',
    `Line ${line} is not ${encoding} text. Save the file as "CSV UTF-8" or xlsx, or name its encoding with the ` +
      'encoding option (--encoding cp949, or ?encoding=cp949). Korean Excel writes cp949, Western Excel windows-1252.',
  );
}
