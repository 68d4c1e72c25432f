import { setTimeout as sleep } from 'node:timers/promises';

/** The share of the time for which the event loop was at work. */
const BUSY = 0.7;

/**
 * Spaces out rounds of batched work while the process is busy. A round costs about as much as ten of its items, so
 * small rounds that follow each other at once take all the processor time there is, and everything waits for it.
 */
export class Breather {
  private readonly began = performance.eventLoopUtilization();

  /** Call as a round begins. */
  constructor(private readonly roundMs: number) {}

  /** Waits out the rest of `roundMs`, unless the event loop has had time to spare. */
  async take(): Promise<void> {
    const { active, idle, utilization } = performance.eventLoopUtilization(this.began);
    const leftMs = this.roundMs - active - idle;
    if (utilization > BUSY && leftMs >= 1) await sleep(leftMs);
  }
}
