import { buffer } from 'node:stream/consumers';
import { writeCsv, type Rows } from './write-csv.js';

const written = async (header: string[], rows: Rows) => (await buffer(writeCsv(header, rows))).toString();

test('starts with a byte order mark and ends lines with CRLF', async () => {
  expect(await written(['name', 'sold'], [['운동화', 3]])).toBe('\uFEFFname,sold\r\n운동화,3\r\n');
  expect(await written(['name'], [])).toBe('\uFEFFname\r\n');
});

test('quotes whatever could end a cell or a row', async () => {
  expect(await written(['a'], [['x,y'], ['say "hi"'], ['x\ny'], ['x\ry'], ['x;y']])).toBe(
    '\uFEFFa\r\n"x,y"\r\n"say ""hi"""\r\n"x\ny"\r\n"x\ry"\r\n"x;y"\r\n',
  );
});

test.each(['=1+1', '+1', '-1', '@SUM(A1)', '  =1', '＝1'])(
  'keeps %j from running as a formula',
  async (text) => {
    const cell = (await written(['a'], [[text]])).slice('\uFEFFa\r\n'.length, -2);
    expect(cell.replaceAll('"', '')).toBe(`'${text}`);
  },
);

test.each([
  ['x;=1+1;', "x;'=1+1;"],
  ['x\r\n=1+1', "x\r\n'=1+1"],
  ['x\t @a', "x\t' @a"],
  ['x;"=1"', `x;'""=1""`],
  ["x;'=1", "x;''=1"],
  ['\t=1', "'\t'=1"],
  ['\r=1', "'\r'=1"],
  ['\n=1', "'\n'=1"],
  ['a-1; b=2', 'a-1; b=2'],
])('keeps %j from running where another separator splits it', async (text, cell) => {
  expect(await written(['a'], [[text]])).toBe(`\uFEFFa\r\n"${cell}"\r\n`);
});

test('writes negative numbers, flags, times and blanks plainly', async () => {
  expect(await written(['a', 'b', 'c', 'd'], [[-1200, false, new Date(0), null]])).toBe(
    '\uFEFFa,b,c,d\r\n-1200,false,1970-01-01T00:00:00.000Z,\r\n',
  );
});

test('fails rather than ending early when the rows fail', async () => {
  async function* rows() {
    yield [1];
    throw new Error('The database went away.');
  }
  await expect(written(['a'], rows())).rejects.toThrow('went away');
});

test('stops drawing rows when the reader leaves', async () => {
  let released: () => void;
  const done = new Promise<void>((resolve) => (released = resolve));
  let drawn = 0;
  async function* rows() {
    try {
      while (drawn < 1_000_000) yield [(drawn += 1)];
    } finally {
      released();
    }
  }
  const csv = writeCsv(['a'], rows());
  csv.once('data', () => csv.destroy());
  await done;
  expect(drawn).toBeLessThan(100_000);
});
