import { LRUCache } from 'lru-cache';
import { FixedOffsetZone, IANAZone, Info } from 'luxon';
import type { z } from 'zod';
import { cellOf, Misfit, textOf } from './cells.js';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
const MAX_LENGTH = 60;
const MONTHS = Info.months('long', { locale: 'en' }).map((name) => name.toLowerCase());

const DATES = [
  /^(?<year>\d{4}) ?[-/.년] ?(?<month>\d\d?) ?[-/.월] ?(?<day>\d\d?)(?!\d) ?[.일]?/,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)(?!\d)/,
  /^(?<first>\d\d?)[-/.] ?(?<second>\d\d?)[-/.] ?(?<year>\d{4})/,
  /^(?<day>\d\d?)[ -](?<name>[a-z]{3,9})[.,]?[ -](?<year>\d{4})/,
  /^(?<name>[a-z]{3,9})\.? (?<day>\d\d?),? (?<year>\d{4})/,
];

const TIME = new RegExp(
  '^(?:t|,? ?)(?<before>오전|오후)? ?(?<hour>\\d\\d?)(?:(?::|시 ?)(?<minute>\\d\\d?)분?|시|(?= ?[ap]m))' +
    '(?::(?<second>\\d\\d(?:\\.\\d+)?))? ?(?<after>am|pm)? ?(?<offset>z|utc|gmt|[+-]\\d\\d(?::?\\d\\d)?)?$',
);

const NOT_A_TIME = new Misfit('is not a date and time, such as 2027-03-01 10:00');

/** Times as the shop's staff read and write them. */
export class WallClock {
  private readonly zone: IANAZone;
  /** Asking Intl for an offset costs more than all else in a row, and most days have only one. */
  private readonly offsets = new LRUCache<number, number>({
    max: 20_000,
    memoMethod: (day) => this.zone.offset(day * DAY_MS),
  });

  constructor(timeZone: string) {
    this.zone = IANAZone.create(timeZone);
  }

  /** `2027-03-01 10:00:00`, which a spreadsheet takes for a time. */
  show(time: Date): string {
    return this.wall(time).slice(0, 19).replace('T', ' ');
  }

  /** With its offset. A spreadsheet leaves this as text, so it comes back unchanged. */
  showExactly(time: Date): string {
    const offset = FixedOffsetZone.instance(this.offsetAt(time.getTime())).formatOffset(0, 'short');
    return this.wall(time).replace(/(\.000)?Z$/, offset);
  }

  /** A date with no time means the `start` or the `end` of that day. */
  cell(edge: 'start' | 'end'): z.ZodType<Date> {
    return cellOf((cell) => this.read(textOf(cell), edge));
  }

  private read(written: string, edge: 'start' | 'end'): Date | Misfit {
    if (written.length > MAX_LENGTH) return NOT_A_TIME;
    const text = written.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
    const date = DATES.find((pattern) => pattern.test(text))?.exec(text);
    if (!date) return NOT_A_TIME;
    const day = readDay(date.groups!);
    if (day instanceof Misfit) return day;

    const rest = text.slice(date[0].length);
    if (rest === '') return this.startOfDay(edge === 'end' ? day + DAY_MS : day);
    const time = TIME.exec(rest)?.groups;
    const wall = time && day + readTimeOfDay(time);
    if (wall === undefined || Number.isNaN(wall)) return NOT_A_TIME;
    if (time!.offset) return new Date(wall - readOffset(time!.offset) * MINUTE_MS);

    const [only, ...others] = this.instantsOf(wall);
    if (only !== undefined && others.length === 0) return new Date(only);
    const fate = only === undefined ? 'skipped' : 'repeated';
    return new Misfit(
      `is ${fate} when the clocks change in ${this.zone.name}. Add its offset, such as +01:00`,
    );
  }

  /** Where the clocks skip midnight, the day starts at the jump. */
  private startOfDay(day: number): Date {
    return new Date(this.instantsOf(day)[0] ?? day - this.offsetAt(day - DAY_MS) * MINUTE_MS);
  }

  private instantsOf(wall: number): number[] {
    return [...new Set([this.offsetAt(wall - DAY_MS), this.offsetAt(wall + DAY_MS)])]
      .filter((offset) => this.offsetAt(wall - offset * MINUTE_MS) === offset)
      .map((offset) => wall - offset * MINUTE_MS);
  }

  private wall(time: Date): string {
    return new Date(time.getTime() + this.offsetAt(time.getTime()) * MINUTE_MS).toISOString();
  }

  private offsetAt(time: number): number {
    const day = Math.floor(time / DAY_MS);
    const offset = this.offsets.memo(day);
    return offset === this.offsets.memo(day + 1) ? offset : this.zone.offset(time);
  }
}

function readDay(parts: Record<string, string>): number | Misfit {
  const year = Number(parts.year);
  let [month, day] = [Number(parts.month), Number(parts.day)];
  if (parts.name) month = MONTHS.findIndex((name) => name.startsWith(parts.name!)) + 1;
  if (parts.first) {
    const [first, second] = [Number(parts.first), Number(parts.second)];
    [month, day] = [Math.min(first, second), Math.max(first, second)];
    if (day <= 12 && day !== month)
      return new Misfit('could be day or month first. Write it as year-month-day');
  }
  if (year < 1970 || year > 9998) return new Misfit('must be between 1970 and 9998');
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 ? date.getTime() : new Misfit('is not a day of the calendar');
}

function readTimeOfDay({ before, after, hour, minute = '0', second = '0' }: Record<string, string>): number {
  const half = before ?? after;
  const hours = half ? (Number(hour) % 12) + (half === 'pm' || half === '오후' ? 12 : 0) : Number(hour);
  if (Number(hour) > (half ? 12 : 23) || Number(minute) > 59 || Number(second) >= 60) return NaN;
  return (hours * 60 + Number(minute)) * MINUTE_MS + Math.round(Number(second) * 1000);
}

function readOffset(offset: string): number {
  const [, sign, hours = 0, minutes = 0] = /^([+-])(\d\d):?(\d\d)?$/.exec(offset) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}
