import { randomUUID } from 'node:crypto';

const LAST_IN_MILLISECOND = 0xfff;
let millisecond = 0;
let prefix = '';
let counter = 0;

/**
 * A UUIDv7 with a counter (RFC 9562, section 6.2). Ids from one process ascend, so inserts land at the end
 * of an index and lists page by id. `randomUUID` draws on a buffer, which an order's several ids need: the
 * uuid package asks the system for entropy on every call.
 */
export function newId(): string {
  const now = Date.now();
  if (now > millisecond || counter === LAST_IN_MILLISECOND) {
    millisecond = Math.max(now, millisecond + 1);
    prefix = firstIdAt(millisecond);
    counter = 0;
  } else {
    counter += 1;
  }
  return `${prefix}-${(0x7000 + counter).toString(16)}${randomUUID().slice(18)}`;
}

/** Ids in runs of sixteen that differ in their last digit alone, so that an inbox can note a run in one row. */
export function* eventIds(): Generator<string, never> {
  for (;;) {
    const stem = newId().slice(0, -1);
    for (const digit of '0123456789abcdef') yield stem + digit;
  }
}

/** Sorts after every id that was made before this time, and before every other. */
export function firstIdAt(milliseconds: number): string {
  const time = milliseconds.toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}`;
}
