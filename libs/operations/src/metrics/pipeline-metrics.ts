import { Injectable } from '@nestjs/common';
import { Gauge } from 'prom-client';
import { BrokerProgress } from '../pipeline/broker-progress.js';
import { PipelineStore, type StoredWork } from '../pipeline/pipeline.store.js';
import { within } from '../within.js';

/** Well inside the 10 s that Prometheus allows a scrape by default. */
const PATIENCE_MS = 3000;

function gauge(name: string, help: string, ...labelNames: string[]): Gauge {
  return new Gauge({ name, help, labelNames });
}

const up = gauge(
  'openrun_dependency_up',
  'Whether the database or the broker answered this scrape.',
  'dependency',
);
const lag = gauge('openrun_consumer_lag', 'Messages that a consumer has yet to confirm.', 'consumer');
const outboxPending = gauge(
  'openrun_outbox_pending',
  'Committed events that the broker has yet to acknowledge.',
);
const oldestPending = gauge('openrun_outbox_oldest_seconds', 'Age of the oldest event in the outbox.');
const heldKeys = gauge('openrun_outbox_held_keys', 'Keys held back by an event that the broker refuses.');
const unownedLanes = gauge('openrun_relay_unowned_lanes', 'Lanes of the outbox with no live relay.');
const jobs = gauge('openrun_jobs', 'Unfinished jobs by kind and state.', 'kind', 'state');
const oldestDue = gauge(
  'openrun_jobs_oldest_due_seconds',
  'How long the most overdue job has waited.',
  'kind',
);

/** Figures of the whole shop, which every instance reports alike. One that cannot be read is left out, never 0. */
@Injectable()
export class PipelineMetrics {
  constructor(
    private readonly store: PipelineStore,
    private readonly broker: BrokerProgress,
  ) {}

  async refresh(): Promise<void> {
    const [stored, progress] = await Promise.all([
      within(PATIENCE_MS, this.store.read()),
      this.broker.read(PATIENCE_MS),
    ]);
    up.set({ dependency: 'database' }, stored ? 1 : 0);
    up.set({ dependency: 'broker' }, progress ? 1 : 0);

    for (const labelled of [lag, jobs, oldestDue]) labelled.reset();
    for (const single of [outboxPending, oldestPending, heldKeys, unownedLanes]) single.remove();
    for (const consumer of progress ?? []) lag.set({ consumer: consumer.name }, consumer.lag);
    if (stored) report(stored);
  }
}

function report(stored: StoredWork): void {
  outboxPending.set(stored.backlog.pending);
  oldestPending.set(stored.backlog.oldestMs / 1000);
  heldKeys.set(stored.backlog.heldKeys);
  unownedLanes.set(stored.unownedLanes.length);
  for (const { kind, pending, processing, failed, deadLetters, oldestDueMs } of stored.jobs) {
    const counts = { PENDING: pending, PROCESSING: processing, FAILED: failed, DEAD_LETTER: deadLetters };
    for (const [state, count] of Object.entries(counts)) jobs.set({ kind, state }, count);
    oldestDue.set({ kind }, oldestDueMs / 1000);
  }
}
