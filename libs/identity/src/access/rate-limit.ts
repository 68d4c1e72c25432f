import { Problem } from '@openrun/http';

const WINDOW_MS = 60_000;

/** Counts in memory. All keys share one window, so there is no timer per key and forgetting them is one step. */
export class RateLimit {
  private counts = new Map<string, number>();
  private windowEnd = 0;

  constructor(private readonly perMinute: number) {}

  /** Counts a request, and gives the refusal if it is one too many. */
  count(key: string, now = performance.now()): Problem | undefined {
    if (now >= this.windowEnd) {
      this.counts = new Map();
      this.windowEnd = now + WINDOW_MS;
    }
    const count = (this.counts.get(key) ?? 0) + 1;
    this.counts.set(key, count);
    if (count <= this.perMinute) return undefined;
    return rateLimited(`The limit is ${this.perMinute} requests a minute.`, this.windowEnd - now);
  }
}

export function rateLimited(cause: string, waitMs: number): Problem {
  const retryAfter = Math.max(1, Math.ceil(waitMs / 1000));
  return new Problem(429, 'rate_limited', `${cause} Try again in ${retryAfter} s.`, { retryAfter });
}
