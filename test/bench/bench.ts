import pidusage from 'pidusage';
import { ok, Shop, type Settings } from '../support/index.js';
import type { rush } from './load.js';
import { placeInPlainSql } from './plain-sql.js';

export interface Figure {
  name: string;
  value: number;
  unit: string;
  p50?: number;
  p99?: number;
  memoryMb?: number;
  /** Usually a ratio to a reference from the same run. */
  note?: string;
  /** Stated for a machine on which the shared plain-SQL reference gives 5,000 orders/s, and scaled from there. */
  scaledFloor?: number;
  floor?: number;
  ceiling?: number;
}

export type Scenario = (bench: Bench) => Promise<void>;

const REFERENCE_RATE = 5000;

/** What scenarios share: shops with default settings, the references, and the report. */
export class Bench {
  readonly misses: string[] = [];
  /** What an indented figure is about. */
  private subject = '';
  private readonly references = new Map<string, number>();

  constructor(
    readonly seconds: number,
    readonly sustainSeconds: number,
  ) {}

  /** Runs `work` on a fresh shop, then has the audit check whatever it did. */
  async withShop<T>(settings: Settings, work: (shop: Shop) => Promise<T>, { roles = '' } = {}): Promise<T> {
    // The tests' shortcuts are undone: these are the server's own defaults.
    const shop = await Shop.prepare({
      KAFKA_PARTITIONS: undefined,
      JOB_BACKOFF_MS: undefined,
      DATABASE_WAIT_MS: undefined,
      ...settings,
    });
    try {
      await shop.addInstance({}, { roles });
      const result = await work(shop);
      if (roles) await shop.addInstance();
      await shop.idle(900_000);
      const audit = await ok(shop.staff.get('/v1/admin/audit'));
      if (!audit.ok) throw new Error(`The audit failed: ${JSON.stringify(audit.violations)}`);
      return result;
    } finally {
      for (const line of shop.instances.flatMap(({ log }) => log))
        if (line.includes('"level":"error"')) console.error(line);
      await shop.close();
    }
  }

  /** Orders a second for a minimal order in plain SQL. Measured on first use. */
  async reference(transactions: 'one each' | 'shared', buyers = 256) {
    const name = `Plain SQL, ${transactions === 'shared' ? 'shared transactions' : 'one transaction each'}, ${buyers} buyers`;
    if (!this.references.has(name)) {
      const value = await placeInPlainSql({
        shared: transactions === 'shared',
        buyers,
        seconds: Math.min(this.seconds, 8),
      });
      this.references.set(name, value);
      await this.report({ name, value, unit: 'orders/s' });
    }
    return this.references.get(name)!;
  }

  /** A machine's speed drifts, so each scenario measures its own. */
  forgetReferences() {
    this.references.clear();
  }

  /** A rate that is stated for the reference machine, on this one. */
  async scaled(rate: number) {
    return (rate * (await this.reference('shared'))) / REFERENCE_RATE;
  }

  /** Warms up, then reports the rate of a burst and the rate that can be kept up. */
  async burstAndSustain(
    shop: Shop,
    {
      floors = {},
      ...figure
    }: { name: string; unit: string; floors?: { burst?: number; sustained?: number } },
    run: (seconds: number) => ReturnType<typeof rush>,
  ) {
    await run(this.seconds / 2);
    await shop.idle(300_000);
    const burst = await withPeakMemory(shop.instances[0]!, () => run(this.seconds));
    await this.report({ ...figure, ...burst, scaledFloor: floors.burst });
    await this.sustain(shop, { unit: figure.unit, scaledFloor: floors.sustained }, run);
  }

  /** The clock runs until every consumer and job has caught up, so a backlog counts against the rate. */
  async sustain(
    shop: Shop,
    { name, ...figure }: Pick<Figure, 'unit' | 'scaledFloor'> & { name?: string },
    run: (seconds: number) => ReturnType<typeof rush>,
  ) {
    await shop.idle(300_000);
    const { completed, value, catchUp, memoryMb } = await withPeakMemory(shop.instances[0]!, async () => ({
      ...(await run(this.sustainSeconds)),
      catchUp: await secondsFor(() => shop.idle(900_000)),
    }));
    const seconds = completed / value;
    await this.report({
      ...figure,
      name: name ?? `  sustained for ${Math.round(seconds)} s`,
      value: completed / (seconds + catchUp),
      memoryMb,
      note: `caught up ${round(catchUp)} s later`,
    });
  }

  async report({ name, value, unit, p50, p99, memoryMb, note, scaledFloor, floor, ceiling }: Figure) {
    if (scaledFloor) floor = await this.scaled(scaledFloor);
    const missed =
      !(value >= (floor ?? -Infinity) && value <= (ceiling ?? Infinity)) || (memoryMb ?? 0) > 400;
    if (!name.startsWith(' ')) this.subject = name;
    if (missed) this.misses.push(name === this.subject ? name : `${this.subject}: ${name.trim()}`);

    const details = [
      p50 !== undefined && `p50 ${round(p50)} ms`,
      p99 !== undefined && `p99 ${round(p99)} ms`,
      memoryMb !== undefined && `${Math.round(memoryMb)} MB`,
      note,
      floor !== undefined && `floor ${round(floor)}`,
      ceiling !== undefined && `ceiling ${round(ceiling)}`,
      missed && 'MISSED',
    ];
    console.log(
      `${name.padEnd(62)}${round(value).padStart(9)} ${unit.padEnd(12)}${details.filter(Boolean).join(', ')}`,
    );
  }
}

export function round(value: number) {
  return value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 });
}

/** Adds to `work`'s result the most resident memory that the process had meanwhile. */
export async function withPeakMemory<T extends object>({ pid }: { pid: number }, work: () => Promise<T>) {
  let memoryMb = 0;
  const sample = async () => (memoryMb = Math.max(memoryMb, (await pidusage(pid)).memory / 1e6));
  const sampler = setInterval(() => void sample(), 250);
  const result = await work().finally(() => clearInterval(sampler));
  return { ...result, memoryMb: await sample() };
}

export async function secondsFor(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}
