import pLimit, { type LimitFunction } from 'p-limit';
import { Unavailable } from './errors.js';

interface Bounds {
  atOnce: number;
  maxWaiting: number;
  /** What those who find the queue full are told. */
  whenFull: string;
}

/** Runs a few pieces of costly work at a time, and refuses more once too many are waiting. */
export class BoundedQueue {
  private readonly limit: LimitFunction;

  constructor(private readonly bounds: Bounds) {
    this.limit = pLimit(bounds.atOnce);
  }

  async run<T>(work: () => Promise<T>): Promise<T> {
    if (this.limit.pendingCount >= this.bounds.maxWaiting) throw new Unavailable(this.bounds.whenFull);
    return this.limit(work);
  }
}
