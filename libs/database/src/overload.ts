/** Longer than a route stays closed after a refusal, during which no queue is asked. */
const LASTS_MS = 1000;

let refusedAt = Number.NEGATIVE_INFINITY;

export function noteFullQueue(): void {
  refusedAt = performance.now();
}

/** Whether this process has just turned work away because a queue was full. */
export function isOverloaded(): boolean {
  return performance.now() - refusedAt < LASTS_MS;
}
