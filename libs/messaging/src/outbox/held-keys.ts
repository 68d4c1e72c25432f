import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database, Transactions, Unavailable, type Transaction } from '@openrun/database';
import { log } from '@openrun/telemetry';
import { z } from 'zod';
import type { SealedEvent } from '../cloud-events.js';
import { defineJob } from '../jobs/job-definition.js';
import { JobRunner } from '../jobs/job-runner.js';
import { Jobs } from '../jobs/jobs.js';
import type { Holding } from './lanes.js';
import { HeldKey, OutboxRow } from './outbox.entities.js';
import { unpack } from './packing.js';

const SendHeldEvent = defineJob({
  kind: 'held_event',
  schema: z.object({
    outboxId: z.string(),
    eventId: z.string(),
    type: z.string(),
    topic: z.string(),
    key: z.string(),
  }),
});

/** An event that the broker refuses becomes a dead letter, and holds back its key until staff retry or discard it. */
@Injectable()
export class HeldKeys {
  /** Stands for the set of held keys. A row that is wholly held under it need not be read until the set changes. */
  digest = '';
  private keys = new Set<string>();
  private loadedFor: Holding | undefined;

  constructor(
    private readonly database: Database,
    runner: JobRunner,
    private readonly transactions: Transactions,
    private readonly jobs: Jobs,
  ) {
    const release = 'DELETE FROM outbox_held_keys WHERE event_id = ?';
    runner.handle(SendHeldEvent, {
      run: async ({ payload }) => {
        await database.execute(release, [payload.eventId]);
      },
      discard: async (tx, { outboxId, eventId }) => {
        await removeEvent(tx, BigInt(outboxId), eventId);
        await tx.execute(release, [eventId]);
      },
    });
  }

  /** Call between batches. Only a lane's owner holds its keys, so none stays none while the lanes stay the same. */
  async refresh(holding: Holding): Promise<void> {
    if (this.keys.size === 0 && holding === this.loadedFor) return;
    const held = await this.database.select(HeldKey, '');
    this.remember(held.map(({ topic, eventKey }) => nameOf({ topic, key: eventKey })));
    this.loadedFor = holding;
  }

  blocks(event: SealedEvent): boolean {
    return this.keys.size > 0 && this.keys.has(nameOf(event));
  }

  async hold(event: SealedEvent, { id, lane }: OutboxRow, cause: Error, holding: Holding): Promise<void> {
    const { id: eventId, type, topic, key } = event;
    log.error({ err: cause, eventId, type }, 'The broker refuses an event, so its key is held back');
    // Should the commit's answer be lost, the next refresh finds out.
    this.loadedFor = undefined;
    await this.transactions.run(async (tx) => {
      const fence = 'SELECT 1 FROM relay_lanes WHERE lane = ? AND (lane, epoch) IN (?) FOR UPDATE';
      if ((await tx.query(fence, [lane, holding])).length === 0)
        throw new Unavailable('Another relay has taken over the lane.');
      await tx.insert(HeldKey, [{ topic, eventKey: key, eventId }]);
      const payload = { outboxId: String(id), eventId, type, topic, key };
      await this.jobs.enqueue(tx, SendHeldEvent, [{ payload, failure: { cause, permanent: true } }]);
    });
    this.remember([...this.keys, nameOf(event)]);
  }

  private remember(keys: string[]): void {
    this.keys = new Set(keys);
    this.digest = hash('sha1', JSON.stringify(keys.sort()));
  }
}

function nameOf({ topic, key }: Pick<SealedEvent, 'topic' | 'key'>): string {
  return `${topic} ${key}`;
}

/** A row that is left empty goes like any other, once the relay has read it. */
async function removeEvent(tx: Transaction, outboxId: bigint, eventId: string): Promise<void> {
  const [row] = await tx.select(OutboxRow, 'WHERE id = ? FOR UPDATE', [outboxId]);
  if (!row) return;
  const rest = unpack(row).filter(({ id }) => id !== eventId);
  await tx.execute('UPDATE outbox SET events = ?, event_count = ?, held_under = NULL WHERE id = ?', [
    JSON.stringify(rest),
    rest.length,
    outboxId,
  ]);
}
