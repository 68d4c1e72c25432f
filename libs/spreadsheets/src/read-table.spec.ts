import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { STYLES, workbook, type WorkbookCell } from '../../../test/support/workbook.js';
import { codeCell, textCell } from './cells.js';
import { Currency } from './numbers.js';
import { readTable, type ImportOptions } from './read-table.js';
import { WallClock } from './times.js';
import { writeCsv } from './write-csv.js';

const columns = {
  sku: { aliases: ['상품코드'], cell: codeCell, required: true },
  name: { aliases: ['상품명'], cell: textCell },
  price: { aliases: [], cell: new Currency('KRW').cell(1e9), isAmount: true },
  ends: { aliases: [], cell: new WallClock('UTC').cell('end'), blank: null },
};

const tableOf = (file: string | Buffer, options: ImportOptions = {}) =>
  readTable<any>(Buffer.from(file), { columns, maxRows: 20_000 }, options);

async function rowsOf(file: string | Buffer, options?: ImportOptions) {
  const { rows, errors } = await tableOf(file, options);
  errors.refuseIfAny();
  return rows.map((row) => ({ ...row, line: undefined }));
}

const errorsOf = async (file: string | Buffer) =>
  (await tableOf(file)).errors.list().map(({ line, field, message }) => `${line} ${field}: ${message}`);

const CLEAN = 'sku,name,price\n007,똠양꿍,12000\n';
const ROWS = [{ sku: '007', name: '똠양꿍', price: 12_000 }];

describe('CSV', () => {
  test.each([
    ['a BOM and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    ['bare CR', CLEAN.replaceAll('\n', '\r')],
    ['semicolons', 'sep=;\n"sku";"name";"price"\n007;똠양꿍;12,000'],
    ["Excel's Unicode text", iconv.encode(CLEAN.replaceAll(',', '\t'), 'utf-16le', { addBOM: true })],
    ['tabs around empty cells', 'a\tsku\tb\tc\tname\tprice\n\t"007"\t\t\t똠양꿍\t12000'],
    ['big-endian UTF-16', iconv.encode(CLEAN, 'utf-16be', { addBOM: true })],
    [
      'a title, empty rows and other columns',
      '봄 상품, 2027\n,,\n,PRICE,Memo, 상품명 ,상품 코드*\n\n,"12,000",x,똠양꿍,007\n,,,,\n',
    ],
    ['spaces and spare delimiters', 'sku, name, price\n007 , "똠양꿍" , 12000,,'],
  ])('with %s reads like a clean file', async (_, file) => expect(await rowsOf(file)).toEqual(ROWS));

  test('in CP949 needs its encoding named, and is never garbled', async () => {
    const file = iconv.encode(CLEAN, 'cp949');
    await expect(tableOf(file)).rejects.toThrow(/Line 2 .*--encoding cp949/);
    expect(await rowsOf(file, { encoding: 'cp949' })).toEqual(ROWS);
    await expect(tableOf(CLEAN, { encoding: 'windows-1252' })).rejects.toThrow('The file is UTF-8');
    expect(await rowsOf(`\uFEFF${CLEAN}`, { encoding: 'cp949' })).toEqual(ROWS);
  });

  test('counts lines as an editor does', async () => {
    expect(await errorsOf('title\r\nsku,name,price\r\na,"x\r\ny",1\r\n\r\nb,12" pan,free\r\n')).toEqual([
      '6 price: "free" is not an amount in KRW',
    ]);
  });

  test('notices an unquoted 12,000, even before an empty cell', async () => {
    expect(await errorsOf('sku,price,ends\na,12,000,2027-01-01\nb,12,000,')).toEqual([
      expect.stringMatching(/^2 row: has 4 cells/),
      expect.stringMatching(/^3 row: has 4 cells/),
    ]);
  });

  test('notices an unquoted amount in a row that is no wider than the header', async () => {
    const errorsIn = (rows: string) => errorsOf(`sku,price,stock,memo\n${rows}`);
    const split = (amount: string) => [expect.stringContaining(`2 price: "${amount}" may be one amount`)];
    expect(await errorsIn('a,12,000,5')).toEqual(split('12,000'));
    expect(await errorsIn('a,12,500')).toEqual(split('12,500'));
    expect(await errorsIn('a,12,500,5\nb,900,5')).toEqual(split('12,500'));
    expect(await errorsIn('a,12,500,\nb,900,5,')).toEqual([]);
    expect(await errorsIn('a,12.00,050\nb,"12,000",500')).toEqual([]);
  });

  test('does not let a stray quote swallow rows', async () => {
    await expect(rowsOf('sku,name,price\na,"Big pan,1\nb,Lid 12",2\n')).rejects.toMatchObject({
      extra: { errors: [{ line: 2, message: expect.stringContaining('quote') }] },
    });
  });

  test('keeps whatever text an export wrote', async () => {
    const unit = fc.constantFrom('a', '한', '😀', '"', ',', ';', '\t', '=', '-', '@', ' ');
    const names = fc.array(
      fc.string({ unit }).map((text) => `${text}x`.trim()),
      { minLength: 1 },
    );
    await fc.assert(
      fc.asyncProperty(names, async (written) => {
        const file = await buffer(
          writeCsv(
            ['sku', 'name'],
            written.map((name) => ['a', name]),
          ),
        );
        expect((await rowsOf(file)).map(({ name }) => name)).toEqual(written);
      }),
      { seed: 1 },
    );
  });

  test('is read in pieces, with turns for other work between', async () => {
    let turns = 0;
    let timer = setImmediate(function turn() {
      turns += 1;
      timer = setImmediate(turn);
    });
    const rows = await rowsOf(`sku,name\n${'a,운동화\n'.repeat(20_000)}`).finally(() =>
      clearImmediate(timer),
    );
    expect(rows.filter(({ name }) => name === '운동화')).toHaveLength(20_000);
    expect(turns).toBeGreaterThan(5);
  });
});

describe('xlsx', () => {
  const sheet = (...rows: WorkbookCell[][]) => workbook({ a: [['sku', 'name', 'price', 'ends'], ...rows] });

  test('gives numbers, dates, formulas and rich text their values', async () => {
    const rich = 't="inlineStr"><is><r><t>A &amp;</t></r><r><t>_x0020_B</t></r><rPh><t>guide</t></rPh></is>';
    const file = sheet(
      [
        { xml: `s="${STYLES.fiveDigits}"><v>7</v>` },
        { xml: rich },
        { xml: '><f>2*3</f><v>6</v>' },
        { xml: `s="${STYLES.date}"><v>46447</v>` },
      ],
      [],
      [
        8_801_234_567_890,
        'C',
        { xml: `s="${STYLES.won}"><v>12000</v>` },
        { xml: `s="${STYLES.dateTime}"><v>46447.416666666664</v>` },
      ],
      [null, { xml: 't="str"><f>""</f><v></v>' }],
    );
    expect(await rowsOf(file)).toEqual([
      { sku: '00007', name: 'A & B', price: 6, ends: new Date('2027-03-02T00:00:00Z') },
      { sku: '8801234567890', name: 'C', price: 12_000, ends: new Date('2027-03-01T10:00:00Z') },
    ]);
  });

  test('names the cells that have no value', async () => {
    expect(
      await errorsOf(sheet([], ['a', { xml: 't="e"><v>#N/A</v>' }, { xml: '><f>2*3</f><v/>' }])),
    ).toEqual([
      '3 name: holds the error #N/A',
      expect.stringMatching(/^3 price: holds a formula with no saved result/),
    ]);
  });

  test('refuses a huge text without working through it', async () => {
    expect(await errorsOf(sheet(['a', 'b'.repeat(30_000), 1]))).toEqual(['2 name: is far too long']);
  });

  test('takes the sheet that has the header, and asks if several do', async () => {
    const rows = [
      ['sku', 'name', 'price'],
      ['007', '똠양꿍', 12_000],
    ];
    expect(await rowsOf(workbook({ notes: [['Read me']], a: rows }))).toEqual(ROWS);
    const two = workbook({
      old: [
        ['sku', 'name'],
        ['x', 'y'],
      ],
      new: rows,
    });
    await expect(tableOf(two)).rejects.toThrow('"old", "new" all have the header');
    expect(await rowsOf(two, { sheet: 'new' })).toEqual(ROWS);
  });

  test('holds a zip to its limit, whatever size it declares', async () => {
    const declaring = (size: number) => {
      const file = sheet(['a', 'b', 1]);
      // The first entry of the central directory is the sheet, and its unpacked size is 24 bytes in.
      file.writeUInt32LE(size, file.indexOf('PK\x01\x02') + 24);
      return file;
    };
    await expect(tableOf(declaring(2 ** 30))).rejects.toThrow('unpacks to more than 256 MB');
    await expect(tableOf(declaring(10))).rejects.toThrow('too many bytes');
  });
});

const withSheet = (xml: string) => workbook({ a: [] }, { 'xl/sheet0.xml': xml });

test.each([
  ['No header', () => 'a,b\n1,2'],
  ['no rows below its header', () => 'sku,name\n\n'],
  ['nothing was imported', () => 'name,price\na,1'],
  ['nothing was imported', () => 'sku,name,상품명\na,b,c'],
  ['Line 3 opens a quote', () => 'sku,name\na,b\nc,"d\ne,f'],
  ['Line 3 opens a quote', () => 'sku,name\na,b\nc,"Big" pan\ne,f'],
  ['more than 20000 rows', () => `sku,name\n${'a,b\n'.repeat(20_001)}`],
  ['longer than 1 MB', () => `sku,name\na,${'b'.repeat(1_200_000)}`],
  ['old .xls workbook', () => Buffer.from('d0cf11e0a1b11ae1', 'hex')],
  ['damaged', () => workbook({ a: [] }).subarray(0, 200)],
  ['damaged', () => withSheet('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>')],
  ['nests deeper', () => withSheet('<a>'.repeat(100))],
  ['cell longer than 1 MB', () => withSheet(`<a>${'b'.repeat(1_200_000)}</a>`)],
])('refuses a file with the cause: %s', async (cause, file) => {
  await expect(tableOf(file())).rejects.toThrow(cause);
});
