import { Injectable } from '@nestjs/common';
import { defineJob, Pace, type JobDefinition } from '@openrun/messaging';
import { z } from 'zod';
import type { Channel } from '../channels/channel.js';
import { Channels } from '../channels/channels.js';
import { NotificationSettings } from '../notifications.settings.js';

const batchSchema = z.object({ noticeIds: z.array(z.string()) });

export type Batch = z.output<typeof batchSchema>;

export interface Lane {
  channel: Channel;
  bulk: boolean;
  job: JobDefinition<Batch>;
  batchSize: number;
  pace?: Pace;
}

const DEADLINE_MS = 45_000;

/** Each channel has one kind of job for bulk notices and one for the rest, so that neither waits behind the other. */
@Injectable()
export class Lanes {
  readonly all: Lane[];

  constructor(channels: Channels, { NOTICE_ATTEMPTS_MAX }: NotificationSettings) {
    // A delivery counts its own attempts and ends its job. The job's limit is for runs that could record nothing.
    const job = { schema: batchSchema, deadlineMs: DEADLINE_MS, maxFailures: NOTICE_ATTEMPTS_MAX + 5 };
    this.all = channels.all.flatMap((channel): Lane[] => {
      const { name, batchSize, concurrency, bulkConcurrency, bulkPerSecond } = channel;
      return [
        {
          channel,
          bulk: false,
          job: defineJob({ ...job, kind: `notice_${name}`, concurrency }),
          batchSize,
        },
        {
          channel,
          bulk: true,
          job: defineJob({ ...job, kind: `bulk_${name}`, concurrency: bulkConcurrency }),
          // At most a second's worth, so that waiting for a turn takes little of the deadline.
          batchSize: Math.min(batchSize, bulkPerSecond),
          pace: new Pace(bulkPerSecond),
        },
      ];
    });
  }
}
