import { Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import { EventEmitter2, OnEvent } from '@nestjs/event-emitter';
import { log } from '@openrun/telemetry';
import pLimit, { type LimitFunction } from 'p-limit';
import { Counter } from 'prom-client';
import { DatabaseSettings } from './database.settings.js';
import type { EventDefinition, ShopEvent } from './events.js';
import { groupBy } from './group-by.js';
import type { Transaction } from './transaction.js';
import { currentPool, runDetached } from './work-context.js';

type Subject = Pick<EventDefinition, 'type'>;

/** Listens to all of a transaction's events at once, in the order published, after the listeners for single types. */
export const EveryEvent: Subject = { type: 'every event' };

/** Calls `method(tx, events)` inside the transaction, once for all its events of this type. An error rolls it back. */
export function BeforeCommit({ type }: Subject): MethodDecorator {
  return OnEvent(`before ${type}`, { suppressErrors: false });
}

/** Calls `method(events)` after the commit, once the connection is back in its pool. A crash may skip it. */
export function AfterCommit({ type }: Subject): MethodDecorator {
  return OnEvent(`after ${type}`, { suppressErrors: false });
}

const failures = new Counter({
  name: 'openrun_after_commit_failures_total',
  help: 'AFTER_COMMIT listeners that threw, or were dropped because too many were waiting.',
  labelNames: ['reason'],
});

@Injectable()
export class CommitListeners implements BeforeApplicationShutdown {
  private readonly limit: LimitFunction;
  private readonly unfinished = new Set<Promise<void>>();

  constructor(
    private readonly emitter: EventEmitter2,
    private readonly settings: DatabaseSettings,
  ) {
    this.limit = pLimit(settings.API_POOL_SIZE);
  }

  /** One listener at a time, since they share a connection. Events that they publish get their turn too. */
  async beforeCommit(tx: Transaction): Promise<void> {
    for (let heard = 0; heard < tx.events.length;) {
      const unheard = tx.events.slice(heard);
      heard = tx.events.length;
      for (const [type, events] of byType(unheard)) await this.callBefore(type, tx, events);
    }
    if (tx.events.length === 0) return;

    const events = [...tx.events];
    const listening = await this.callBefore(EveryEvent.type, tx, events);
    // The outbox is one of these listeners. An event that it did not see would be lost without a sign.
    const unseen = tx.events.slice(listening ? events.length : 0).find(({ definition }) => definition.topic);
    if (unseen) {
      throw new Error(
        `${unseen.definition.type} would miss the outbox. Publish it after the application has started, ` +
          'and not from a listener for every event.',
      );
    }
  }

  afterCommit(committed: ShopEvent[]): void {
    if (committed.length === 0) return;
    for (const [type, events] of byType(committed).set(EveryEvent.type, committed)) {
      for (const listener of this.emitter.listeners(`after ${type}`))
        this.start(type, () => listener(events));
    }
  }

  async beforeApplicationShutdown(): Promise<void> {
    while (this.unfinished.size > 0) await Promise.all(this.unfinished);
  }

  /** Resolves to whether anything listens. */
  private async callBefore(type: string, tx: Transaction, events: ShopEvent[]): Promise<boolean> {
    const listeners: ((tx: Transaction, events: ShopEvent[]) => unknown)[] = this.emitter.listeners(
      `before ${type}`,
    );
    for (const listener of listeners) await listener(tx, events);
    return listeners.length > 0;
  }

  private start(type: string, call: () => void): void {
    if (this.limit.pendingCount >= this.settings.QUEUE_LIMIT) return failures.inc({ reason: 'dropped' });
    const pool = currentPool();
    const done: Promise<void> = this.limit(() => runDetached(pool, call))
      .catch((error: unknown) => {
        failures.inc({ reason: 'error' });
        log.error({ err: error, type }, 'An AFTER_COMMIT listener failed');
      })
      .finally(() => this.unfinished.delete(done));
    this.unfinished.add(done);
  }
}

function byType(events: ShopEvent[]): Map<string, ShopEvent[]> {
  return groupBy(events, (event) => event.definition.type);
}
