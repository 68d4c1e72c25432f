import { posix } from 'node:path';
import { Problem } from '@openrun/http';
import { getFormatDateInfo, getFormatFromId, isDateFormat, isValidFormat } from 'numfmt';
import {
  MAX_COLUMNS,
  MAX_ROW_BYTES,
  tooLarge,
  unreadable,
  type Sheet,
  type SheetCell,
  type SheetRow,
} from './sheet.js';
import { XmlArchive, type XmlListener } from './xml-archive.js';

const MAX_STRINGS_MB = 64;
const MAX_OUTLINE_MB = 16;
const MAX_FORMAT_LENGTH = 255;
const DAY_MS = 86_400_000;

interface Style {
  format: string;
  shows: 'number' | 'date' | 'time';
}

interface Workbook {
  archive: XmlArchive;
  strings: string[];
  styles: Style[];
  /** The day that serial number 0 stands for. */
  epoch: number;
}

const GENERAL: Style = { format: 'General', shows: 'number' };

/** The visible sheets of an Office Open XML workbook. */
export async function readXlsx(file: Buffer): Promise<Sheet[]> {
  try {
    return await openWorkbook(await XmlArchive.open(file));
  } catch (error) {
    throw damaged(error);
  }
}

async function openWorkbook(archive: XmlArchive): Promise<Sheet[]> {
  if (!archive.has('xl/workbook.xml')) {
    throw unreadable('The file is a zip archive but not an xlsx workbook. Save it as xlsx or CSV.');
  }
  const book: Workbook = { archive, strings: [], styles: [], epoch: Date.UTC(1899, 11, 30) };
  const paths = new Map<string | undefined, string>();
  await archive.readAll('xl/_rels/workbook.xml.rels', MAX_OUTLINE_MB, {
    open(_, { Id, Type, Target }) {
      if (!Type || !Target) return;
      const path = posix.resolve('/xl', Target).slice(1);
      const kind = posix.basename(Type);
      paths.set(kind === 'worksheet' ? Id : kind, path);
    },
  });

  // By part, so that a workbook cannot have one part read many times over.
  const sheets = new Map<string, Sheet>();
  await archive.readAll('xl/workbook.xml', MAX_OUTLINE_MB, {
    open(name, attributes) {
      if (name === 'workbookPr' && /^(1|true)$/.test(attributes.date1904 ?? ''))
        book.epoch = Date.UTC(1904, 0, 1);
      if (name !== 'sheet' || /hidden/i.test(attributes.state ?? '')) return;
      const path = paths.get(Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1]);
      if (path) sheets.set(path, { name: attributes.name ?? '', read: () => readRows(book, path) });
    },
  });

  const [strings, styles] = [paths.get('sharedStrings'), paths.get('styles')];
  if (strings) book.strings = await readStrings(archive, strings);
  if (styles) book.styles = await readStyles(archive, styles);
  return [...sheets.values()];
}

async function readStrings(archive: XmlArchive, path: string): Promise<string[]> {
  const strings: string[] = [];
  const value = new CellText();
  await archive.readAll(path, MAX_STRINGS_MB, {
    open: (name) => value.open(name),
    text: (text) => value.text(text),
    close: (name) => (name === 'si' ? strings.push(value.take()?.trim() ?? '') : value.close(name)),
  });
  return strings;
}

async function readStyles(archive: XmlArchive, path: string): Promise<Style[]> {
  const formats = new Map<string | undefined, Style>();
  const styles: Style[] = [];
  let list = '';
  await archive.readAll(path, MAX_OUTLINE_MB, {
    open(name, { numFmtId, formatCode = '' }) {
      if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(name)) list = name;
      if (name === 'numFmt' && list === 'numFmts') formats.set(numFmtId, styleOf(formatCode));
      if (name !== 'xf' || list !== 'cellXfs') return;
      if (!formats.has(numFmtId))
        formats.set(numFmtId, styleOf(getFormatFromId(Number(numFmtId ?? 0)) ?? ''));
      styles.push(formats.get(numFmtId)!);
    },
  });
  return styles;
}

function styleOf(format: string): Style {
  if (!format || format.length > MAX_FORMAT_LENGTH || !isValidFormat(format)) return GENERAL;
  if (!isDateFormat(format)) return { format, shows: 'number' };
  return { format, shows: getFormatDateInfo(format).hours ? 'time' : 'date' };
}

async function* readRows(book: Workbook, path: string): ReturnType<Sheet['read']> {
  const rows: SheetRow[] = [];
  const value = new CellText();
  let row: SheetRow = { line: 0, cells: [] };
  let cell: Record<string, string> = {};
  let column = -1;
  let isFormula = false;

  const listener: XmlListener = {
    open(name, attributes) {
      if (name === 'row') {
        row = { line: Number(attributes.r) || row.line + 1, cells: [] };
        column = -1;
      } else if (name === 'c') {
        cell = attributes;
        column = cell.r ? columnOf(cell.r) : column + 1;
        isFormula = false;
      } else if (name === 'f') isFormula = true;
      else value.open(name);
    },
    text: (text) => value.text(text),
    close(name) {
      if (name === 'row' && row.cells.length > 0) rows.push(row);
      if (name !== 'c') return value.close(name);
      const text = value.take();
      if (!text && (!isFormula || (text === '' && cell.t === 'str'))) return;
      if (column >= MAX_COLUMNS) throw tooLarge(`Row ${row.line} has more than ${MAX_COLUMNS} columns.`);
      row.cells[column] = text ? toCell(book, cell, text) : { fault: NEVER_CALCULATED };
    },
  };
  try {
    for await (const done of book.archive.read(path, listener)) yield { rows: rows.splice(0), done };
  } catch (error) {
    throw damaged(error);
  }
}

const NEVER_CALCULATED = 'holds a formula with no saved result. Open the file in Excel and save it again';

function toCell(
  { strings, styles, epoch }: Workbook,
  { t: type, s }: Record<string, string>,
  text: string,
): SheetCell {
  if (type === 's') return strings[Number(text)] ?? { fault: 'refers to text that the workbook lacks' };
  if (type === 'str' || type === 'inlineStr') return text;
  if (type === 'b') return String(text === '1');
  if (type === 'e') return { fault: `holds the error ${text.slice(0, 20)}` };
  if (type === 'd') return { date: text };

  const number = Number(text);
  if (!Number.isFinite(number)) return { fault: 'holds a damaged number' };
  const { format, shows } = styles[Number(s ?? 0)] ?? GENERAL;
  if (shows === 'number') return { number, format };
  // Serials are fractions of a day, so 10:00 may be stored as 09:59:59.9999.
  const date = new Date(epoch + Math.round(number * 86_400) * 1000).toJSON() as string | null;
  if (!date) return { fault: 'holds a date out of range' };
  return { date: date.slice(0, shows === 'date' && Date.parse(date) % DAY_MS === 0 ? 10 : 19) };
}

/** `AB12` is column 27. */
function columnOf(reference: string): number {
  let column = 0;
  for (let index = 0; reference.charCodeAt(index) >= 65; index += 1)
    column = column * 26 + reference.charCodeAt(index) - 64;
  return column - 1;
}

/** Gathers a value, or the runs of a rich text without their pronunciation guides. */
class CellText {
  private value: string | undefined;
  private inValue = false;
  private inGuide = false;

  open(name: string): void {
    if (name === 'rPh') this.inGuide = true;
    this.inValue = !this.inGuide && (name === 't' || name === 'v');
    if (this.inValue) this.value ??= '';
  }

  text(text: string): void {
    if (!this.inValue) return;
    this.value += text;
    if (this.value!.length > MAX_ROW_BYTES) throw tooLarge('The workbook has a cell longer than 1 MB.');
  }

  close(name: string): void {
    if (name === 'rPh') this.inGuide = false;
    this.inValue = false;
  }

  take(): string | undefined {
    const { value } = this;
    this.value = undefined;
    return value?.replace(/_x([\dA-F]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
  }
}

function damaged(error: unknown): Problem {
  if (error instanceof Problem) return error;
  return unreadable(
    `The workbook is damaged (${(error as Error).message.slice(0, 200)}). Save it again from Excel.`,
  );
}
