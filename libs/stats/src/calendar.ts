import { LRUCache } from 'lru-cache';
import { DateTime } from 'luxon';

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export const INTERVALS = ['minute', 'hour', 'day'] as const;
export type Interval = (typeof INTERVALS)[number];

/** How far back each interval can be read. */
export const KEPT_MS: Record<Interval, number> = { minute: 2 * DAY_MS, hour: 90 * DAY_MS, day: Infinity };

/** Milliseconds since 1970. It includes its start and excludes its end. */
export interface Span {
  start: number;
  end: number;
}

export function minuteOf(time: number): number {
  return Math.floor(time / MINUTE_MS) * MINUTE_MS;
}

/** Cuts time into the shop's minutes, hours and days. Each lies wholly inside one of the next size. */
export class Calendar {
  /** By days since 1970. Only these ask the zone's rules; the rest is arithmetic. */
  private readonly midnights = new LRUCache<number, number>({
    max: 4000,
    memoMethod: (date) => this.firstMomentOf(date),
  });

  constructor(readonly timeZone: string) {}

  bucketOf(interval: Interval, time: number): Span {
    if (interval === 'minute') return { start: minuteOf(time), end: minuteOf(time) + MINUTE_MS };
    const day = this.dayOf(time);
    if (interval === 'day') return day;
    // Counted from midnight, since a zone may be 30 or 45 minutes off the hours of UTC.
    const start = time - ((time - day.start) % HOUR_MS);
    return { start, end: Math.min(start + HOUR_MS, day.end) };
  }

  /** Every bucket that the span touches. */
  *bucketsIn(interval: Interval, { start, end }: Span): Generator<Span> {
    for (let time = start; time < end;) {
      const bucket = this.bucketOf(interval, time);
      yield bucket;
      time = bucket.end;
    }
  }

  /** The shop's wall clock, in a form that spreadsheets read as a time. */
  wallClock(time: number): string {
    return DateTime.fromMillis(time, { zone: this.timeZone }).toSQL({ includeOffset: false })!.slice(0, 16);
  }

  private dayOf(time: number): Span {
    let date = Math.floor(time / DAY_MS);
    while (time < this.midnights.memo(date)) date -= 1;
    while (time >= this.midnights.memo(date + 1)) date += 1;
    return { start: this.midnights.memo(date), end: this.midnights.memo(date + 1) };
  }

  /** Where clocks change at midnight, it may come twice or be skipped. Luxon moves a skipped one forward. */
  private firstMomentOf(date: number): number {
    const midnight = DateTime.fromMillis(date * DAY_MS, { zone: 'utc' }).setZone(this.timeZone, {
      keepLocalTime: true,
    });
    return Math.min(...midnight.getPossibleOffsets().map((moment) => moment.toMillis()));
  }
}
