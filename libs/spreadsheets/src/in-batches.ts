/** Slices of `items` in turn, each with the share of the whole that precedes it. */
export function* inBatches<Item>(items: Item[], size: number): Generator<[batch: Item[], done: number]> {
  for (let start = 0; start < items.length; start += size)
    yield [items.slice(start, start + size), start / items.length];
}
