import { setTimeout as sleep } from 'node:timers/promises';

/** A burst of this long passes without waiting. */
const SLACK_MS = 250;

/** Spreads callers out to a steady rate. */
export class Pace {
  private nextAt = 0;

  constructor(private readonly perSecond: number) {}

  async turn(signal: AbortSignal, count = 1): Promise<void> {
    const now = performance.now();
    const at = Math.max(this.nextAt, now - SLACK_MS);
    this.nextAt = at + (1000 * count) / this.perSecond;
    if (at > now) await sleep(at - now, undefined, { signal });
  }
}
