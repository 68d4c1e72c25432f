import { createHistogram } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { Presets, SingleBar } from 'cli-progress';
import pLimit from 'p-limit';
import type { ShopClient } from './shop-client.js';

/** How many people have a request under way at the height of a rush. */
const AT_ONCE = 128;

export interface ActFigures {
  name: string;
  /** Whether everyone came at once. Otherwise the rate is the demo's pace, and says nothing of the shop. */
  rush: boolean;
  requests: number;
  requestsPerSecond: number;
  p50Ms: number;
  p99Ms: number;
}

type Part<Actor> = (actor: Actor, index: number) => Promise<unknown>;

/** Plays one act after another, showing the progress of each and timing its requests. */
export class Stage {
  readonly acts: ActFigures[] = [];

  constructor(private readonly client: ShopClient) {}

  rush<Actor>(name: string, actors: Actor[], part: Part<Actor>): Promise<void> {
    return this.spread(name, 0, actors, part);
  }

  /** The actors come evenly over `seconds`. */
  async spread<Actor>(name: string, seconds: number, actors: Actor[], part: Part<Actor>): Promise<void> {
    const microseconds = createHistogram();
    this.client.onAnswer = (milliseconds) => microseconds.record(Math.ceil(milliseconds * 1000));
    const bar = startBar(name, actors.length);
    const limit = pLimit(AT_ONCE);
    const began = performance.now();
    try {
      await limit.map(actors, async (actor, index) => {
        const early = began + (seconds * 1000 * index) / actors.length - performance.now();
        if (early > 0) await sleep(early);
        await part(actor, index);
        bar.increment();
      });
    } finally {
      limit.clearQueue();
      bar.stop();
      this.client.onAnswer = undefined;
    }

    const percentile = (percent: number): number => Math.round(microseconds.percentile(percent) / 100) / 10;
    this.acts.push({
      name,
      rush: seconds === 0,
      requests: microseconds.count,
      requestsPerSecond: Math.round((microseconds.count * 1000) / (performance.now() - began)),
      p50Ms: percentile(50),
      p99Ms: percentile(99),
    });
  }
}

/** Where there is no terminal, the bar draws nothing and a line names the act. */
function startBar(name: string, total: number): SingleBar {
  if (!process.stderr.isTTY) console.error(name);
  const format = `${name.padEnd(18)} {bar} {value}/{total}`;
  const bar = new SingleBar({ format, barsize: 30, linewrap: true }, Presets.shades_classic);
  bar.start(total, 0);
  return bar;
}
