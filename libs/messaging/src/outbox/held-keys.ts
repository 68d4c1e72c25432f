import { Injectable } from '@nestjs/common';
import { Database, Transactions } from '@openrun/database';
import { log } from '@openrun/telemetry';
import { z } from 'zod';
import { defineJob } from '../jobs/job-definition.js';
import { JobRunner } from '../jobs/job-runner.js';
import { Jobs } from '../jobs/jobs.js';
import type { Holding } from './lanes.js';
import { HeldKey, type OutboxRow } from './outbox.entities.js';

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
  constructor(
    database: Database,
    runner: JobRunner,
    private readonly transactions: Transactions,
    private readonly jobs: Jobs,
  ) {
    const release = 'DELETE FROM outbox_held_keys WHERE outbox_id = ?';
    runner.handle(SendHeldEvent, {
      run: async ({ payload }) => {
        await database.execute(release, [BigInt(payload.outboxId)]);
      },
      discard: async (tx, { outboxId }) => {
        await tx.execute('DELETE FROM outbox WHERE id = ?', [BigInt(outboxId)]);
        await tx.execute(release, [BigInt(outboxId)]);
      },
    });
  }

  async hold(
    { id, lane, eventId, type, topic, eventKey }: OutboxRow,
    cause: Error,
    holding: Holding,
  ): Promise<void> {
    log.error({ err: cause, eventId, type }, 'The broker refuses an event, so its key is held back');
    await this.transactions.run(async (tx) => {
      const fence = 'SELECT 1 FROM relay_lanes WHERE lane = ? AND (lane, epoch) IN (?) FOR UPDATE';
      if ((await tx.query(fence, [lane, holding])).length === 0) return;
      await tx.insert(HeldKey, [{ topic, eventKey, outboxId: id }]);
      const payload = { outboxId: String(id), eventId, type, topic, key: eventKey };
      await this.jobs.enqueue(tx, SendHeldEvent, [{ payload, failure: { cause, permanent: true } }]);
    });
  }
}
