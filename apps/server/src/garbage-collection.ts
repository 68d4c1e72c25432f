import { availableParallelism } from 'node:os';
import { constants, PerformanceObserver, type NodeGCPerformanceDetail } from 'node:perf_hooks';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';

/** How far the heap may grow past what is in use. Left to itself V8 allows three times that, and the process passes 500 MB. */
const HEADROOM = { bytes: 75_000_000, leastPercent: 40 };

export function tuneGarbageCollection(): void {
  // V8's helper threads wait for each other by spinning, which costs a tenth of an order when no core is free.
  if (availableParallelism() <= 2) setFlagsFromString('--no-parallel-scavenge');

  limitGrowth();
  new PerformanceObserver((list) => {
    const kinds = list
      .getEntries()
      .map((entry) => (entry as { detail?: NodeGCPerformanceDetail }).detail?.kind);
    if (kinds.includes(constants.NODE_PERFORMANCE_GC_MAJOR)) limitGrowth();
  }).observe({ type: 'gc' });
}

/** V8 takes only a percentage, so it is worked out again after each full collection. */
function limitGrowth(): void {
  const percent = Math.round((100 * HEADROOM.bytes) / getHeapStatistics().used_heap_size);
  setFlagsFromString(`--heap-growing-percent=${Math.max(HEADROOM.leastPercent, percent)}`);
}
