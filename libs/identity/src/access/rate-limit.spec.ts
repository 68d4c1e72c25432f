import { RateLimit } from './rate-limit.js';

test('refuses a key past its limit until the minute ends, and says how long that is', () => {
  const limit = new RateLimit(2);
  expect([limit.count('kim', 0), limit.count('kim', 1), limit.count('lee', 2)]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(limit.count('kim', 15_500)).toMatchObject({ status: 429, extra: { retryAfter: 45 } });
  expect(limit.count('kim', 60_000)).toBeUndefined();
});
