import type { Locale } from '@openrun/identity';
import { currencyDigits } from '@openrun/settings';

const WORDS = {
  ko: {
    unknown: '미정',
    never: '제한 없음',
    more: (name: string, count: number) => `${name} 외 ${count}건`,
  },
  en: {
    unknown: 'to be confirmed',
    never: 'no expiry',
    more: (name: string, count: number) => `${name} and ${count} more`,
  },
};

/** Values as a reader of one language expects them. Intl's formatters are slow to make, so they are kept. */
export class Formats {
  private readonly currencies = new Map<string, Intl.NumberFormat>();
  private readonly days: Intl.DateTimeFormat;
  private readonly times: Intl.DateTimeFormat;

  constructor(
    private readonly locale: Locale,
    timeZone: string,
  ) {
    this.days = new Intl.DateTimeFormat(locale, { dateStyle: 'long', timeZone: 'UTC' });
    this.times = new Intl.DateTimeFormat(locale, { dateStyle: 'long', timeStyle: 'short', timeZone });
  }

  money(minorUnits: number, currency: string): string {
    const format =
      this.currencies.get(currency) ?? new Intl.NumberFormat(this.locale, { style: 'currency', currency });
    this.currencies.set(currency, format);
    return format.format(minorUnits / 10 ** currencyDigits(currency));
  }

  day(date: string | null): string {
    return this.ifKnown(date && this.days.format(new Date(date)));
  }

  expiry(time: string | null): string {
    return time ? this.times.format(new Date(time)) : WORDS[this.locale].never;
  }

  ifKnown(value: string | null): string {
    return value ?? WORDS[this.locale].unknown;
  }

  items([first = '', ...others]: string[]): string {
    return others.length > 0 ? WORDS[this.locale].more(first, others.length) : first;
  }
}
