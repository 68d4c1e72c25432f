import { addTo, NOTHING, type Figures } from './figures.js';

/** Adds changes up by row, so that a statement names each row once. */
export class Sums<Key extends object> {
  private readonly rows = new Map<string, Key & Figures>();

  constructor(private readonly nameOf: (key: Key) => string) {}

  add(key: Key, change: Partial<Figures>): void {
    const name = this.nameOf(key);
    let row = this.rows.get(name);
    if (!row) this.rows.set(name, (row = { ...NOTHING, ...key }));
    addTo(row, change);
  }

  /** The same order on every instance, so that two who write the same rows queue and do not deadlock. */
  inLockOrder(): (Key & Figures)[] {
    return [...this.rows.keys()].sort().map((name) => this.rows.get(name)!);
  }
}
