import { INTERVALS, KEPT_MS, type Calendar, type Interval, type Span } from './calendar.js';

/** A stretch of time, as the runs of buckets that make it up. */
export interface Period {
  /** Absent for all time, which is kept in totals and has no runs. */
  span?: Span;
  runs: (Span & { grain: Interval })[];
}

export const LIFETIME: Period = { runs: [] };

/** Widens the span to the finest buckets still kept at each end, and fills it with as few buckets as can be. */
export function periodOver(calendar: Calendar, { start, end }: Span, now: number): Period {
  const span = { start: finestKept(calendar, start, now).start, end: finestKept(calendar, end - 1, now).end };
  return { span, runs: fill(calendar, span, INTERVALS.toReversed()) };
}

/** Today and the days before it, `days` in all. */
export function lastDays(calendar: Calendar, days: number, now: number): Period {
  const span = lastBuckets(calendar, 'day', days, now);
  return { span, runs: [{ grain: 'day', ...span }] };
}

/** The bucket that holds `time` and those before it, `count` in all. */
export function lastBuckets(calendar: Calendar, interval: Interval, count: number, time: number): Span {
  const span = calendar.bucketOf(interval, time);
  for (let taken = 1; taken < count; taken += 1)
    span.start = calendar.bucketOf(interval, span.start - 1).start;
  return span;
}

/** A bucket will do only if its siblings are kept too, as they fill the way to the edge of the larger one. */
function finestKept(calendar: Calendar, time: number, now: number): Span {
  const hour = calendar.bucketOf('hour', time);
  if (hour.start >= now - KEPT_MS.minute) return calendar.bucketOf('minute', time);
  const day = calendar.bucketOf('day', time);
  return day.start >= now - KEPT_MS.hour ? hour : day;
}

function fill(calendar: Calendar, { start, end }: Span, [grain, ...finer]: Interval[]): Period['runs'] {
  if (!grain || start >= end) return [];
  const whole = { start: calendar.bucketOf(grain, start - 1).end, end: calendar.bucketOf(grain, end).start };
  if (whole.start >= whole.end) return fill(calendar, { start, end }, finer);
  return [
    ...fill(calendar, { start, end: whole.start }, finer),
    { grain, ...whole },
    ...fill(calendar, { start: whole.end, end }, finer),
  ];
}
