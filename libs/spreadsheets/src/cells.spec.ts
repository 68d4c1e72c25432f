import fc from 'fast-check';
import type { z } from 'zod';
import { codeCell, textCell } from './cells.js';
import { countCell, Currency } from './numbers.js';
import { WallClock } from './times.js';

function read(schema: z.ZodType, cell: unknown) {
  const { data, error } = schema.safeParse(cell);
  return error ? error.issues[0]!.message : data;
}

const amountIn = (code: string) => new Currency(code).cell(10_000_000_000);
const typed = (number: number, format = 'General') => ({ number, format });

describe('amounts', () => {
  test.each([
    ...[
      '12000',
      '12,000',
      '₩12,000',
      '￦ 12,000',
      '\\12,000',
      '12,000원',
      'KRW 12000',
      '12 000',
      '１２０００',
      '12000.00',
    ].map((cell) => ['KRW', cell, 12_000] as const),
    ['KRW', '1.250.000', 1_250_000],
    ['USD', '12', 1200],
    ['USD', '12.5', 1250],
    ['USD', '$1,234.50', 123_450],
    ['USD', '12,000', 1_200_000],
    ['USD', typed(0.1 + 0.2), 30],
    ['EUR', '12,50 €', 1250],
    ['EUR', '1.234,50', 123_450],
    ['INR', '₹1,23,456.00', 12_345_600],
    ['KWD', '1.234', 1234],
  ])('in %s, %j is %d', (code, cell, minor) => expect(read(amountIn(code), cell)).toBe(minor));

  test.each([
    ['KRW', '12.000', 'ambiguous'],
    ['KWD', '1,234', 'ambiguous'],
    ['KRW', '12.50', 'too many decimals'],
    ['USD', typed(1.234), 'too many decimals'],
    ['KRW', '12,00', 'misplaced comma'],
    ['KRW', '1234,000', 'misplaced comma'],
    ['KRW', '$12', 'not an amount in KRW'],
    ['KRW', '원', 'not an amount'],
    ['KRW', '1.23E+04', 'exponent'],
    ['KRW', '-5', 'negative'],
    ['KRW', '10000000001', 'more than'],
    ['KRW', { date: '2027-01-02' }, 'not an amount'],
  ])('in %s, %j is refused: %s', (code, cell, cause) => expect(read(amountIn(code), cell)).toContain(cause));

  test.each([
    ['KRW', 'ko'],
    ['JPY', 'en'],
    ['USD', 'en'],
    ['EUR', 'de'],
    ['EUR', 'fr'],
    ['CHF', 'de-CH'],
    ['KWD', 'en'],
  ])('any amount of %s comes back as %s writes it, and as an export does', (code, locale) => {
    const currency = new Currency(code);
    const cell = amountIn(code);
    const format = new Intl.NumberFormat(locale, { style: 'currency', currency: code });
    const amounts = fc.oneof(fc.nat(2_000_000), fc.integer({ min: 0, max: 10_000_000_000 }));
    fc.assert(
      fc.property(amounts, (minor) => {
        const major = currency.toMajor(minor);
        for (const written of [format.format(major), String(major), typed(major)])
          expect(read(cell, written)).toBe(minor);
      }),
      { seed: 1 },
    );
  });

  test('counts are whole and within their range', () => {
    const cells = ['1,500', '3개', '7.0', '1.5', '0'].map((cell) => read(countCell(1, 9999), cell));
    expect(cells).toEqual([1500, 3, 7, expect.stringContaining('decimals'), '"0" must be from 1 to 9999']);
  });
});

describe('times', () => {
  const seoul = new WallClock('Asia/Seoul');
  const berlin = new WallClock('Europe/Berlin');

  test.each([
    '2027-03-14 15:00',
    '2027-03-14T06:00:00Z',
    '2027-03-14T01:00:00.000-05:00',
    '2027/3/14 3:00 PM',
    '2027. 3. 14. 오후 3:00:00',
    '2027년 3월 14일 15시',
    '3/14/2027 15:00',
    '14.03.2027 15:00',
    '14-Mar-2027 15:00',
    'March 14, 2027, 3pm',
    { date: '2027-03-14T15:00:00' },
  ])('%j is read in the zone of the shop', (cell) => {
    expect(read(seoul.cell('start'), cell)).toEqual(new Date('2027-03-14T06:00:00Z'));
  });

  test('a date alone covers its whole day', () => {
    expect(read(berlin.cell('start'), '2027-03-28')).toEqual(new Date('2027-03-27T23:00:00Z'));
    expect(read(berlin.cell('end'), '20270328')).toEqual(new Date('2027-03-28T22:00:00Z'));
  });

  test.each([
    ['01/02/2027', 'day or month first'],
    ['2027-02-30', 'not a day'],
    ['2027-03-01 25:00', 'not a date'],
    ['46000', 'not a date'],
    ['2027-03-28 02:30', 'skipped'],
    ['2027-10-31 02:30', 'repeated'],
  ])('%j is refused: %s', (cell, cause) => expect(read(berlin.cell('start'), cell)).toContain(cause));

  test('any exported time comes back exactly', () => {
    const times = fc.date({ min: new Date('2020-01-01'), max: new Date('2040-01-01'), noInvalidDate: true });
    fc.assert(
      fc.property(times, (time) => {
        expect(read(berlin.cell('end'), berlin.showExactly(time))).toEqual(time);
        expect(berlin.show(time)).toBe(time.toLocaleString('sv', { timeZone: 'Europe/Berlin' }));
      }),
      { seed: 1 },
    );
  });
});

describe('codes and text', () => {
  test.each([
    [' 007\u200B', '007'],
    ['="007"', '007'],
    ["'-1", '-1'],
    [typed(7, '000'), '007'],
    [typed(612_345_678_901, '0.00E+00'), '612345678901'],
  ])('%j is %j', (cell, code) => expect(read(codeCell, cell)).toBe(code));

  test.each(['8.80123E+12', typed(1_234_567_890_123_450), { date: '2027-01-02' }])(
    'refuses %j, which Excel has changed',
    (cell) => expect(read(codeCell, cell)).toContain('Format the column as Text'),
  );

  test('composes the syllables that macOS splits', () => {
    expect(read(textCell, '운동화'.normalize('NFD'))).toBe('운동화');
  });
});
