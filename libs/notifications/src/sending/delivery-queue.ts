import { Injectable } from '@nestjs/common';
import { newId, type Transaction } from '@openrun/database';
import { Jobs, type NewJob } from '@openrun/messaging';
import type { Traced } from '@openrun/telemetry';
import type { ChannelName, Delivery, Notice } from '../notice.entities.js';
import { Lanes, type Batch } from './lanes.js';

@Injectable()
export class DeliveryQueue {
  constructor(
    private readonly jobs: Jobs,
    private readonly lanes: Lanes,
  ) {}

  /** Adds the jobs that will send the deliveries, and returns each with its job's id, for the caller to save. */
  async assign(tx: Transaction, deliveries: (Delivery & Traced)[]): Promise<Delivery[]> {
    const assigned: Delivery[] = [];
    for (const { channel, bulk, job, batchSize } of this.lanes.all) {
      // What staff resend is awaited, and so does not queue behind its bulk notice.
      const own = deliveries.filter(
        (delivery) =>
          delivery.channel === channel.name && bulk === (delivery.bulkId !== null && delivery.resends === 0),
      );
      const jobs: NewJob<Batch>[] = [];
      for (let start = 0; start < own.length; start += batchSize) {
        const batch = own.slice(start, start + batchSize);
        const id = newId();
        jobs.push({
          id,
          payload: { noticeIds: batch.map(({ noticeId }) => noticeId) },
          traceparent: batch[0]!.traceparent,
        });
        assigned.push(...batch.map((delivery) => ({ ...delivery, jobId: id })));
      }
      await this.jobs.enqueue(tx, job, jobs);
    }
    return assigned;
  }
}

export function newDelivery({ id, bulkId }: Notice, channel: ChannelName): Delivery {
  return {
    noticeId: id,
    channel,
    bulkId,
    status: 'pending',
    jobId: null,
    attempts: 0,
    resends: 0,
    cause: null,
    providerId: null,
    updatedAt: new Date(),
  };
}
