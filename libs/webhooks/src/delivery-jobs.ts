import { Injectable } from '@nestjs/common';
import type { Transaction } from '@openrun/database';
import { defineJob, Jobs } from '@openrun/messaging';
import type { Traced } from '@openrun/telemetry';
import { z } from 'zod';
import type { Delivery } from './delivery.entity.js';
import { MAX_ENDPOINTS, type Endpoint } from './endpoint.entity.js';
import { WebhooksSettings } from './webhooks.settings.js';

const payloadSchema = z.object({ deliveryId: z.string() });

/** Time to read the delivery and to record the attempt. */
const DATABASE_MARGIN_MS = 15_000;

/**
 * A kind of job for each endpoint. Each kind has its own workers and its own range of the job index, so neither an
 * endpoint's slow answers nor its backlog stand in the way of another.
 */
@Injectable()
export class DeliveryJobs {
  readonly kinds = Array.from({ length: MAX_ENDPOINTS }, (_, slot) =>
    defineJob({
      kind: `webhook_${slot + 1}`,
      schema: payloadSchema,
      concurrency: 16,
      deadlineMs: this.settings.WEBHOOK_TIMEOUT_MS + DATABASE_MARGIN_MS,
      maxFailures: this.settings.WEBHOOK_MAX_ATTEMPTS,
      unlisted: true,
    }),
  );

  constructor(
    private readonly jobs: Jobs,
    private readonly settings: WebhooksSettings,
  ) {}

  enqueue(tx: Transaction, { slot }: Endpoint, deliveries: (Delivery & Traced)[]): Promise<void> {
    return this.jobs.enqueue(
      tx,
      this.kinds[slot]!,
      deliveries.map(({ id, jobId, traceparent }) => ({
        id: jobId,
        payload: { deliveryId: id },
        traceparent,
      })),
    );
  }
}
