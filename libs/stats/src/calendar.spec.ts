import fc from 'fast-check';
import { Calendar, DAY_MS, HOUR_MS, KEPT_MS, type Interval } from './calendar.js';
import { periodOver } from './period.js';

const iso = (time: number) => new Date(time).toISOString().replace(':00.000Z', 'Z');

function bucket(zone: string, interval: Interval, time: string) {
  const { start, end } = new Calendar(zone).bucketOf(interval, Date.parse(time));
  return `${iso(start)} ${iso(end)}`;
}

test.each([
  ['Asia/Seoul', '2026-05-01T14:59:59.999Z', '2026-04-30T15:00Z 2026-05-01T15:00Z'],
  ['Asia/Seoul', '2026-05-01T15:00:00Z', '2026-05-01T15:00Z 2026-05-02T15:00Z'],
  ['Asia/Kathmandu', '2026-05-01T12:00:00Z', '2026-04-30T18:15Z 2026-05-01T18:15Z'],
  // 23 hours, then 25.
  ['America/New_York', '2026-03-08T12:00:00Z', '2026-03-08T05:00Z 2026-03-09T04:00Z'],
  ['America/New_York', '2026-11-01T12:00:00Z', '2026-11-01T04:00Z 2026-11-02T05:00Z'],
  // A midnight that is skipped, and one that comes twice.
  ['America/Santiago', '2024-09-08T12:00:00Z', '2024-09-08T04:00Z 2024-09-09T03:00Z'],
  ['America/Havana', '2024-11-03T12:00:00Z', '2024-11-03T04:00Z 2024-11-04T05:00Z'],
])('the day in %s at %s is %s', (zone, time, expected) => {
  expect(bucket(zone, 'day', time)).toBe(expected);
});

test("an hour follows the shop's clock, and ends early rather than cross midnight", () => {
  expect(bucket('Asia/Kolkata', 'hour', '2026-05-01T12:10:00Z')).toBe('2026-05-01T11:30Z 2026-05-01T12:30Z');
  // Its clocks went forward by half an hour that night.
  expect(bucket('Australia/Lord_Howe', 'hour', '2024-10-06T12:45:00Z')).toBe(
    '2024-10-06T12:30Z 2024-10-06T13:00Z',
  );
});

const ZONES = [
  'UTC',
  'Asia/Kathmandu',
  'America/St_Johns',
  'America/Santiago',
  'America/Havana',
  'Australia/Lord_Howe',
  'Pacific/Chatham',
  'Pacific/Kiritimati',
  'Pacific/Pago_Pago',
];
const calendars = fc.constantFrom(...ZONES.map((zone) => new Calendar(zone)));
const CLOCK_CHANGES = ['2024-03-10', '2024-04-07', '2024-09-08', '2024-09-29', '2024-10-06', '2024-11-03'];
const times = fc
  .tuple(fc.constantFrom(...CLOCK_CHANGES), fc.integer({ min: -24 * 60, max: 48 * 60 }), fc.nat(59_999))
  .map(([date, minutes, rest]) => Date.parse(date) + minutes * 60_000 + rest);

test("a day holds exactly the moments of one date on the shop's clock, and its hours fill it", () => {
  fc.assert(
    fc.property(calendars, times, (calendar, time) => {
      const dates = new Intl.DateTimeFormat('en-CA', { timeZone: calendar.timeZone });
      const day = calendar.bucketOf('day', time);
      const sameDate = [day.start - 1, day.start, day.end - 1, day.end].map(
        (at) => dates.format(at) === dates.format(time),
      );
      expect(sameDate).toEqual([false, true, true, false]);

      const hours = [...calendar.bucketsIn('hour', day)];
      expect([...hours.map(({ start }) => start), day.end]).toEqual([
        day.start,
        ...hours.map(({ end }) => end),
      ]);
      expect(hours).toContainEqual(calendar.bucketOf('hour', time));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a period covers its range once, with whole buckets that are still kept', () => {
  const ages = fc.oneof(
    ...[HOUR_MS, 3 * DAY_MS, 200 * DAY_MS].map((max) => fc.nat(max / 1000).map((s) => s * 1000)),
  );
  fc.assert(
    fc.property(calendars, times, ages, ages, (calendar, now, age, length) => {
      const asked = { start: now - age - length - 1, end: now - age };
      const { span, runs } = periodOver(calendar, asked, now);
      expect(span.start).toBeLessThanOrEqual(asked.start);
      expect(span.end).toBeGreaterThanOrEqual(asked.end);
      expect([...runs.map(({ start }) => start), span.end]).toEqual([
        span.start,
        ...runs.map(({ end }) => end),
      ]);
      expect(runs.length).toBeLessThanOrEqual(5);
      for (const { grain, start, end } of runs) {
        expect([start, end].map((edge) => calendar.bucketOf(grain, edge).start)).toEqual([start, end]);
        expect(now - start).toBeLessThanOrEqual(KEPT_MS[grain]);
      }
    }),
    { seed: 2, numRuns: 500 },
  );
});
