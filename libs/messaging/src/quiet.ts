const QUIET_AFTER_MS = 10_000;
const TICKS_PER_QUIET_LOOK = 3;

/** Thins out a poll that has long found nothing. Such polls are most of what an idle server does. */
export class Quiet {
  private foundAt = performance.now();
  private ticks = 0;

  get sinceFoundMs(): number {
    return performance.now() - this.foundAt;
  }

  found(): void {
    this.foundAt = performance.now();
  }

  /** Call at each tick of the schedule. */
  isTimeToLook(): boolean {
    this.ticks += 1;
    return this.sinceFoundMs < QUIET_AFTER_MS || this.ticks % TICKS_PER_QUIET_LOOK === 0;
  }
}
