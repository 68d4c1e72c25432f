import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { Routines } from '@openrun/database';
import type { LiveStream } from '@openrun/http';
import { Reports } from './reports.js';
import type { Pulse } from './stats.schemas.js';

/** Reads the database, which has the work of every instance's consumer, once for all who watch on this one. */
@Injectable()
export class LiveStats {
  private readonly watchers = new Set<LiveStream>();
  private readonly routine = this.routines.create('api', 'live stats', () => this.poll());
  /** What every watcher has been sent. */
  private latest: Pulse | undefined;

  constructor(
    private readonly reports: Reports,
    private readonly routines: Routines,
  ) {}

  watch(stream: LiveStream): void {
    if (this.watchers.size === 0) {
      this.latest = undefined;
      this.routine.wake();
    }
    this.watchers.add(stream);
    stream.onClose(() => this.watchers.delete(stream));
    if (this.latest) stream.send('stats', this.latest);
  }

  @Interval(1000)
  wake(): void {
    if (this.watchers.size > 0) this.routine.wake();
  }

  private async poll(): Promise<void> {
    const pulse = await this.reports.pulse();
    if (isDeepStrictEqual(pulse, this.latest)) return;
    this.latest = pulse;
    for (const stream of this.watchers) stream.send('stats', pulse);
  }
}
