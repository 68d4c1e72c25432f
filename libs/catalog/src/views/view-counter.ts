import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { Routines } from '@openrun/database';
import { LossyEvents } from '@openrun/messaging';
import { log } from '@openrun/telemetry';
import { Counter } from 'prom-client';
import { ProductViewed } from './view.events.js';

/** A few megabytes at most. Views of a product that is already in the buffer take no more room. */
export const MAX_BUFFERED_PRODUCTS = 50_000;

/** About a quarter of the megabyte that a broker takes in one batch. */
const EVENTS_PER_SEND = 1000;

const dropped = new Counter({
  name: 'openrun_views_dropped_total',
  help: 'Product views that were given up, because the buffer was full or their sending was not confirmed.',
  labelNames: ['reason'],
});
for (const reason of ['buffer_full', 'send_failed']) dropped.inc({ reason }, 0);

/** Sums views in memory and sends them once a second, so that a read pays for one map update. */
@Injectable()
export class ViewCounter implements OnModuleDestroy {
  private buffer = new Map<string, number>();
  private readonly routine = this.routines.create('api', 'views', () => this.flush());

  constructor(
    private readonly events: LossyEvents,
    private readonly routines: Routines,
  ) {}

  count(productId: string): void {
    const views = this.buffer.get(productId) ?? 0;
    if (views === 0 && this.buffer.size >= MAX_BUFFERED_PRODUCTS) dropped.inc({ reason: 'buffer_full' });
    else this.buffer.set(productId, views + 1);
  }

  @Interval(1000)
  wake(): void {
    if (this.buffer.size > 0) this.routine.wake();
  }

  async onModuleDestroy(): Promise<void> {
    await this.routine.stop();
    await this.flush().catch((error: unknown) => log.warn({ err: error }, 'The last views were dropped'));
  }

  /** A failed send is not repeated: it may have arrived, and a view had better be lost than counted twice. */
  private async flush(): Promise<void> {
    const unsent = [...this.buffer].map(([productId, count]) => ({ productId, count }));
    this.buffer = new Map();
    try {
      while (unsent.length > 0) {
        await this.events.send(ProductViewed, unsent.slice(0, EVENTS_PER_SEND));
        unsent.splice(0, EVENTS_PER_SEND);
      }
    } catch (error) {
      dropped.inc(
        { reason: 'send_failed' },
        unsent.reduce((sum, { count }) => sum + count, 0),
      );
      throw error;
    }
  }
}
