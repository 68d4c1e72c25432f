import { fromWallClock, spanOfDays, today } from '../../clock';
import { words } from '../../language';
import { useChoice, useParam, type Choice } from '../../ui/filters';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

const PRESETS = words({
  quarter: ['15 min', '15분'],
  hour: ['1 hour', '1시간'],
  today: ['Today', '오늘'],
  week: ['7 days', '7일'],
  month: ['30 days', '30일'],
  custom: ['Dates', '기간'],
});

export type Preset = keyof typeof PRESETS;
export type Interval = 'minute' | 'hour' | 'day';

export interface Range {
  preset: Preset;
  firstDay?: string;
  lastDay?: string;
}

export function useRange(): [Range, Choice<Preset>] {
  const choice = useChoice('range', PRESETS);
  const [firstDay] = useParam('from');
  const [lastDay] = useParam('to');
  return [{ preset: choice.value, firstDay, lastDay }, choice];
}

export interface Span {
  from: string;
  to: string;
}

/** Asked again for every read, so that a range which ends now moves with the clock. */
export function spanOf({ preset, firstDay, lastDay }: Range): Span {
  if (preset === 'quarter' || preset === 'hour') {
    const end = (Math.floor(Date.now() / MINUTE_MS) + 1) * MINUTE_MS;
    return between(end - { quarter: 15, hour: 60 }[preset] * MINUTE_MS, end);
  }
  const days = { today: 1, week: 7, month: 30, custom: 30 }[preset];
  const { from, to } = preset === 'custom' ? spanOfDays(firstDay, lastDay) : {};
  const last = to ? lastDay! : today();
  return { from: from ?? fromWallClock(last, 1 - days), to: fromWallClock(last, 1) };
}

/** The span before, cut to as much as has passed of this one. A morning is not compared with a whole day. */
export function spanBefore({ from, to }: Span): Span {
  const [start, end] = [Date.parse(from), Date.parse(to)];
  const passed = Math.max(MINUTE_MS, Math.min(end, Date.now()) - start);
  const earlier = start - (end - start);
  return between(earlier, earlier + passed);
}

export function intervalFor({ from, to }: Span): Interval {
  const days = (Date.parse(to) - Date.parse(from)) / DAY_MS;
  if (days < 0.5) return 'minute';
  // Hours are kept for 90 days.
  return days < 2.5 && Date.now() - Date.parse(from) < 89 * DAY_MS ? 'hour' : 'day';
}

function between(start: number, end: number): Span {
  return { from: new Date(start).toISOString(), to: new Date(end).toISOString() };
}
