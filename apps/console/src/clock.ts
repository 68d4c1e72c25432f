import { TZDate } from '@date-fns/tz';
import { shop } from './shop';

/** The shop's wall clock at an instant, as a datetime-local input holds it. */
export function toWallClock(instant: string | number): string {
  return new TZDate(+new Date(instant), shop.timeZone).toISOString().slice(0, 16);
}

/** The instant at which the shop's wall clock shows `2027-03-01` or `2027-03-01T09:00`, or some days after. */
export function fromWallClock(shown: string, daysLater = 0): string {
  const [year = 0, month = 1, day = 1, hour = 0, minute = 0] = shown.split(/\D/).map(Number);
  return new Date(+new TZDate(year, month - 1, day + daysLater, hour, minute, shop.timeZone)).toISOString();
}

export function today(): string {
  return toWallClock(Date.now()).slice(0, 10);
}

/** From the start of one of the shop's days to the end of another. Either may be missing. */
export function spanOfDays(first?: string, last?: string): { from?: string; to?: string } {
  const isDay = (day = ''): boolean => /^[2-9]\d{3}-\d\d-\d\d$/.test(day);
  return {
    from: isDay(first) ? fromWallClock(first!) : undefined,
    to: isDay(last) ? fromWallClock(last!, 1) : undefined,
  };
}
