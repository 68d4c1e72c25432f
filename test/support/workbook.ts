import { strToU8, zipSync } from 'fflate';

/** Text becomes a shared string. `xml` is a cell's own attributes and content, as in `t="b"><v>1</v>`. */
export type WorkbookCell = string | number | null | { xml: string };

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

/** For a cell's `s` attribute. */
export const STYLES = { date: 1, dateTime: 2, fiveDigits: 3, won: 4 };

/** The parts of an xlsx file that a reader needs. `parts` adds to them or replaces them. */
export function workbook(
  sheets: Record<string, WorkbookCell[][]>,
  parts: Record<string, string | Uint8Array> = {},
) {
  const strings = new Map<string, number>();
  const toXml = (cell: WorkbookCell, reference: string) => {
    if (cell === null) return '';
    if (typeof cell === 'number') return `<c r="${reference}"><v>${cell}</v></c>`;
    if (typeof cell === 'object') return `<c r="${reference}" ${cell.xml}</c>`;
    if (!strings.has(cell)) strings.set(cell, strings.size);
    return `<c r="${reference}" t="s"><v>${strings.get(cell)}</v></c>`;
  };
  const sheetXml = (rows: WorkbookCell[][]) =>
    rows
      .map((cells, row) => {
        const xml = cells.map((cell, column) => toXml(cell, `${String.fromCharCode(65 + column)}${row + 1}`));
        return `<row r="${row + 1}">${xml.join('')}</row>`;
      })
      .join('');
  const names = Object.keys(sheets);
  const relation = (id: string, type: string) =>
    `<Relationship Id="${id}" Type="${RELATIONS}/${type}" Target="${id}.xml"/>`;
  const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

  const files = {
    ...Object.fromEntries(
      names.map((name, n) => [
        `xl/sheet${n}.xml`,
        `<worksheet ${MAIN}><sheetData>${sheetXml(sheets[name]!)}</sheetData></worksheet>`,
      ]),
    ),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets>${names.map((name, n) => `<sheet name="${name}" r:id="sheet${n}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${names.map((_, n) => relation(`sheet${n}`, 'worksheet')).join('')}${relation('strings', 'sharedStrings')}${relation('styles', 'styles')}</Relationships>`,
    'xl/strings.xml': `<sst ${MAIN}>${[...strings.keys()].map((text) => `<si><t>${escaped(text)}</t></si>`).join('')}</sst>`,
    'xl/styles.xml': `<styleSheet ${MAIN}><numFmts><numFmt numFmtId="164" formatCode="00000"/><numFmt numFmtId="165" formatCode="&quot;₩&quot;#,##0"/></numFmts><cellXfs>${[0, 14, 22, 164, 165].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`,
    ...parts,
  };
  const entries = Object.entries(files).map(([path, part]) => [
    path,
    typeof part === 'string' ? strToU8(part) : part,
  ]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level: 1 }));
}
