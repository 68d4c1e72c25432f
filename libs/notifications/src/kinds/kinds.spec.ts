import { Formats } from './formats.js';
import { KIND_OF_TYPE, KINDS } from './kinds.js';
import { variableNames } from './notice-kind.js';

it('gives each kind its own type', () => {
  expect(KIND_OF_TYPE.size).toBe(KINDS.length);
});

it.each(KINDS)('says the same things about $type in both languages', ({ ko, en }) => {
  expect(variableNames(ko).sort()).toEqual(variableNames(en).sort());
});

it.each([
  ['KRW', '₩123,456'],
  ['USD', '$1,234.56'],
  ['KWD', 'KWD\u00a0123.456'],
])('writes minor units of %s as money', (currency, expected) => {
  expect(new Formats('en', 'UTC').money(123_456, currency)).toBe(expected);
});

it('keeps a pickup on its day in a zone behind UTC', () => {
  expect(new Formats('en', 'America/Los_Angeles').day('2031-03-02')).toBe('March 2, 2031');
});
