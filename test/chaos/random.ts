import { hash } from 'node:crypto';

/** A stream of choices that its name fixes, so what one visit or fault chooses does not depend on timing. */
export class Random {
  private drawn = 0;

  constructor(private readonly name: string) {}

  /** From 0 up to, but not including, `limit`. */
  below(limit: number) {
    return hash('md5', `${this.name} ${this.drawn++}`, 'buffer').readUInt32BE() % limit;
  }

  percent(chance: number) {
    return this.below(100) < chance;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)]!;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.map(() => left.splice(this.below(left.length), 1)[0]!);
  }
}
