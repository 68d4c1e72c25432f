import { Injectable } from '@nestjs/common';
import { Pools } from '@openrun/database';
import { MessagingSettings } from '@openrun/messaging';
import { BrokerProgress, lagBetween, totalLag } from './broker-progress.js';
import type { PipelineSummary } from './pipeline.schemas.js';
import { PipelineStore } from './pipeline.store.js';

const BROKER_PATIENCE_MS = 2000;

/** What is on its way through the outbox, the broker and the job table. */
@Injectable()
export class Pipeline {
  constructor(
    private readonly store: PipelineStore,
    private readonly broker: BrokerProgress,
    private readonly pools: Pools,
    private readonly settings: MessagingSettings,
  ) {}

  /** Zeros from a reachable broker mean that at one instant during the call there was no work anywhere. */
  async summary(): Promise<PipelineSummary> {
    let progress = await this.broker.read(BROKER_PATIENCE_MS);
    const { backlog, jobs, relays, unownedLanes } = await this.store.read();
    if (progress && totalLag(progress) === 0 && backlog.pending === 0) {
      // An event may have left the outbox for the broker between the two reads.
      const after = await this.broker.read(BROKER_PATIENCE_MS);
      progress = after && lagBetween(progress, after);
    }

    const consumers = (progress ?? this.broker.lastKnown).map(({ name, lag, sent }) => ({
      name,
      lag,
      confirmed: sent - lag,
    }));
    return {
      transport: this.settings.EVENT_TRANSPORT,
      outboxPending: backlog.pending,
      oldestPendingMs: backlog.oldestMs,
      consumerLag: totalLag(consumers),
      jobsPending: jobs.reduce(
        (sum, { pending, processing, failed }) => sum + pending + processing + failed,
        0,
      ),
      deadLetters: jobs.reduce((sum, { deadLetters }) => sum + deadLetters, 0),
      brokerReachable: progress !== undefined,
      heldKeys: backlog.heldKeys,
      consumers,
      jobs,
      relays,
      unownedLanes,
      pools: this.pools.use(),
    };
  }
}
