const QUIET_AFTER_MS = 10_000;

/** Thins out a poll that has long found nothing. Such polls are most of what an idle server does. */
export class Quiet {
  private foundAt = performance.now();
  private ticks = 0;

  constructor(private readonly ticksPerQuietLook: number) {}

  found(): void {
    this.foundAt = performance.now();
  }

  /** Call at each tick of the schedule. */
  isTimeToLook(): boolean {
    this.ticks += 1;
    return performance.now() - this.foundAt < QUIET_AFTER_MS || this.ticks % this.ticksPerQuietLook === 0;
  }
}
