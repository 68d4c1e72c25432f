import { language } from './language';
import { shop } from './shop';

const { currency, currencyDigits, timeZone } = shop;

function numbers(options: Intl.NumberFormatOptions, divisor = 1): (value: number) => string {
  const format = new Intl.NumberFormat(language, options);
  return (value) => format.format(value / divisor);
}

function times(options: Intl.DateTimeFormatOptions): (instant: string | number) => string {
  const format = new Intl.DateTimeFormat(language, { timeZone, hourCycle: 'h23', ...options });
  return (instant) => format.format(new Date(instant));
}

const MONEY = { style: 'currency', currency } as const;
const DECIMALS = { minimumFractionDigits: currencyDigits, maximumFractionDigits: currencyDigits };
const COMPACT = { notation: 'compact', maximumSignificantDigits: 3 } as const;
const DAY = { month: 'short', day: 'numeric' } as const;
const MINUTE = { hour: '2-digit', minute: '2-digit' } as const;

export const count = numbers({});
export const signed = numbers({ signDisplay: 'exceptZero' });
export const compact = numbers(COMPACT);
export const percent = numbers({ style: 'percent', maximumFractionDigits: 1 });
export const money = numbers({ ...MONEY, ...DECIMALS }, 10 ** currencyDigits);
export const compactMoney = numbers({ ...MONEY, ...COMPACT }, 10 ** currencyDigits);

export const timeOfDay = times(MINUTE);
export const day = times(DAY);
export const fullTime = times({ dateStyle: 'medium', timeStyle: 'long' });

const year = times({ year: 'numeric' });
const thisYear = times({ ...DAY, ...MINUTE });
const otherYear = times({ year: 'numeric', ...DAY, ...MINUTE });

export function dayAndTime(instant: string | number): string {
  return year(instant) === year(Date.now()) ? thisYear(instant) : otherYear(instant);
}

const UNITS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 };

export function duration(ms: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => ms >= size) ?? ['second', 1000];
  return numbers({ style: 'unit', unit, maximumFractionDigits: ms < 10_000 ? 1 : 0 }, size)(ms);
}

/** Ids begin with a time, so it is their end that tells them apart. */
export function shortId(id: string): string {
  return id.length > 18 ? id.slice(-8) : id;
}
