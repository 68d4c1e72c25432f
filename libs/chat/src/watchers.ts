import type { LiveStream } from '@openrun/http';
import type { Reader } from './reader.js';

export interface Watcher {
  stream: LiveStream;
  reader: Reader;
  roomId: string;
  sentSeq: number;
}

const NONE: ReadonlySet<Watcher> = new Set();

/** A watcher leaves when its stream closes, and a key with its last watcher. */
export class WatchersByKey {
  private readonly sets = new Map<string, Set<Watcher>>();

  get size(): number {
    return this.sets.size;
  }

  get(key: string): ReadonlySet<Watcher> {
    return this.sets.get(key) ?? NONE;
  }

  add(key: string, watcher: Watcher): void {
    const watchers = this.sets.get(key) ?? new Set();
    this.sets.set(key, watchers.add(watcher));
    watcher.stream.onClose(() => {
      watchers.delete(watcher);
      if (watchers.size === 0) this.sets.delete(key);
    });
  }
}
