import { Injectable } from '@nestjs/common';
import { Transport, type ConsumerProgress } from '@openrun/messaging';
import { sharedRuns } from '../shared-runs.js';
import { within } from '../within.js';

/** How far the consumers have read, from a broker that may be away. */
@Injectable()
export class BrokerProgress {
  lastKnown: ConsumerProgress[] = [];
  private readonly ask = sharedRuns(async () => (this.lastKnown = await this.transport.progress()));

  constructor(private readonly transport: Transport) {}

  /** Undefined if the broker gave no answer in time. */
  read(patienceMs: number): Promise<ConsumerProgress[] | undefined> {
    return within(patienceMs, this.ask());
  }
}

export function totalLag(consumers: { lag: number }[]): number {
  return consumers.reduce((sum, { lag }) => sum + lag, 0);
}

/**
 * For each consumer, the messages that were unconfirmed at any time between two readings. Where that is 0,
 * the consumer had nothing to do throughout, which no single reading can show.
 */
export function lagBetween(before: ConsumerProgress[], after: ConsumerProgress[]): ConsumerProgress[] {
  return after.map(({ name, sent }, index) => {
    const earlier = before[index]!;
    return { name, sent, lag: earlier.lag + Math.abs(sent - earlier.sent) };
  });
}
