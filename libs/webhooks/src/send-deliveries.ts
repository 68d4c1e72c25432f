import { Injectable } from '@nestjs/common';
import { Database, Transactions, type Transaction } from '@openrun/database';
import { JobRunner, type RunningJob } from '@openrun/messaging';
import type { Traced } from '@openrun/telemetry';
import { Counter } from 'prom-client';
import { Courier } from './courier.js';
import { DeliveryJobs } from './delivery-jobs.js';
import { Delivery, type Attempt, type DeliveryStatus } from './delivery.entity.js';
import { Endpoint } from './endpoint.entity.js';
import { WebhooksSettings } from './webhooks.settings.js';

interface Report extends Traced {
  delivery: Delivery;
  /** Where the attempt went, if it was made. */
  url?: string;
  attempt: Attempt;
}

const GONE = 410;
const ATTEMPTS_KEPT = 20;

const attempts = new Counter({
  name: 'openrun_webhook_attempts_total',
  help: 'Webhook attempts by the status that they left their delivery in: delivered, pending or failed.',
  labelNames: ['status'],
});
// An alert on its increase needs a value from before the first failure.
attempts.inc({ status: 'failed' }, 0);

/**
 * A delivery that is given up ends as `failed` in its endpoint's log, not as a dead letter: one receiver that is away
 * for a day would otherwise bury the refunds among them.
 */
@Injectable()
export class SendDeliveries {
  private readonly reports = this.transactions.group('record webhook attempts', (tx, batch: Report[]) =>
    this.recordAll(tx, batch),
  );

  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
    private readonly courier: Courier,
    private readonly settings: WebhooksSettings,
    jobs: DeliveryJobs,
    runner: JobRunner,
  ) {
    for (const kind of jobs.kinds) {
      runner.handle(kind, {
        run: (job) => this.send(job),
        discard: (tx, { deliveryId }) => this.giveUp(tx, deliveryId),
      });
    }
  }

  private async send({ id, payload, signal }: RunningJob<{ deliveryId: string }>): Promise<void> {
    const [delivery] = await this.database.find(Delivery, [payload.deliveryId]);
    if (delivery?.status !== 'pending' || delivery.jobId !== id) return;
    const [endpoint] = await this.database.find(Endpoint, [delivery.endpointId]);

    const report: Report = endpoint?.enabled
      ? { delivery, url: endpoint.url, attempt: await this.courier.attempt(endpoint, delivery, signal) }
      : { delivery, attempt: notSent(`The endpoint was ${endpoint ? 'disabled' : 'deleted'}.`) };
    const status = await this.reports.submit(report);

    attempts.inc({ status });
    if (status === 'pending') throw new Error(report.attempt.error!);
  }

  private async recordAll(tx: Transaction, reports: Report[]): Promise<DeliveryStatus[]> {
    const endpoints = await tx.lock(
      Endpoint,
      reports.map(({ delivery }) => delivery.endpointId),
    );
    const deliveries = await tx.lock(
      Delivery,
      reports.map(({ delivery }) => delivery.id),
    );

    const statuses = reports.map(({ delivery: { id, jobId }, url, attempt }): DeliveryStatus => {
      const delivery = deliveries.get(id);
      // This run outlived its lease, and another has ended the delivery since.
      if (delivery?.status !== 'pending' || delivery.jobId !== jobId)
        return attempt.error ? 'failed' : 'delivered';
      const endpoint = endpoints.get(delivery.endpointId);
      // What a former URL answered says nothing of the present one.
      if (endpoint && endpoint.url === url) noteHealth(endpoint, attempt);
      noteAttempt(delivery, attempt, endpoint?.enabled ? this.settings.WEBHOOK_MAX_ATTEMPTS : 0);
      return delivery.status;
    });

    await tx.upsert(Endpoint, [...endpoints.values()], ['enabled', 'failingSince']);
    await tx.upsert(Delivery, [...deliveries.values()], ['status', 'failures', 'attempts', 'updatedAt']);
    return statuses;
  }

  private async giveUp(tx: Transaction, deliveryId: string): Promise<void> {
    await tx.execute(
      "UPDATE webhook_deliveries SET status = 'failed', updated_at = ? WHERE id = ? AND status = 'pending'",
      [new Date(), deliveryId],
    );
  }
}

function notSent(error: string): Attempt {
  return { at: new Date().toISOString(), durationMs: 0, responseStatus: null, error };
}

function noteHealth(endpoint: Endpoint, { at, responseStatus, error }: Attempt): void {
  endpoint.failingSince = error ? (endpoint.failingSince ?? new Date(at)) : null;
  if (responseStatus === GONE) endpoint.enabled = false;
}

function noteAttempt(delivery: Delivery, attempt: Attempt, maxFailures: number): void {
  delivery.attempts = [...delivery.attempts, attempt].slice(-ATTEMPTS_KEPT);
  delivery.updatedAt = new Date();
  if (!attempt.error) {
    delivery.status = 'delivered';
    return;
  }
  delivery.failures += 1;
  if (delivery.failures >= maxFailures) delivery.status = 'failed';
}
