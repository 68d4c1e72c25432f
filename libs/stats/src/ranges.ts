import { invalidRequest } from '@openrun/http';
import { DAY_MS, KEPT_MS, type Calendar, type Interval, type Span } from './calendar.js';
import { lastBuckets, LIFETIME, periodOver, type Period } from './period.js';
import type { Counted, RangeQuery, SeriesQuery } from './stats.schemas.js';

/** Enough for a day by minutes, two months by hours, or four years by days. */
const MAX_POINTS = 1500;

const DEFAULT_POINTS: Record<Interval, number> = { minute: 60, hour: 24, day: 30 };

export function periodAskedFor(calendar: Calendar, { from, to }: RangeQuery, now = Date.now()): Period {
  if (!from && !to) return LIFETIME;
  // Nothing has happened after now, and today's one bucket is less to read than its hours and minutes.
  const end = to?.getTime() ?? calendar.bucketOf('day', now).end;
  return periodOver(calendar, spanOf(from?.getTime() ?? 0, end), now);
}

export function pointsAskedFor(
  calendar: Calendar,
  { interval, from, to }: SeriesQuery,
  now = Date.now(),
): Span[] {
  const end = to?.getTime() ?? now + 1;
  const start = from?.getTime() ?? lastBuckets(calendar, interval, DEFAULT_POINTS[interval], end - 1).start;
  // Zeros would pass for a quiet time.
  if (calendar.bucketOf(interval, start).end < now - KEPT_MS[interval]) {
    const message = `figures by ${interval} are kept for ${KEPT_MS[interval] / DAY_MS} days; ask for a longer interval`;
    throw invalidRequest({ field: 'from', message });
  }

  const points: Span[] = [];
  for (const point of calendar.bucketsIn(interval, spanOf(start, end))) {
    if (points.push(point) > MAX_POINTS) {
      const message = `a series has at most ${MAX_POINTS} points; ask for a shorter range or a longer interval`;
      throw invalidRequest({ field: 'from', message });
    }
  }
  return points;
}

export function toCounted({ span }: Period): Counted {
  return span
    ? { from: new Date(span.start).toISOString(), to: new Date(span.end).toISOString() }
    : { from: null, to: null };
}

function spanOf(start: number, end: number): Span {
  if (start >= end)
    throw invalidRequest({ field: 'from', message: 'must be before `to`, which is now unless given' });
  return { start, end };
}
