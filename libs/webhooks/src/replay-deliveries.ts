import { Injectable } from '@nestjs/common';
import { newId, Transactions, type Transaction } from '@openrun/database';
import { notFound, Problem } from '@openrun/http';
import { Jobs } from '@openrun/messaging';
import { DeliveryJobs } from './delivery-jobs.js';
import { Delivery, newDelivery } from './delivery.entity.js';
import type { Endpoint } from './endpoint.entity.js';
import { lockEndpoint } from './endpoints.js';
import type { DeliveryView, Replay, Replayed } from './webhooks.schemas.js';
import { toDeliveryView } from './webhooks.views.js';

const REPLAYS_PER_CALL = 1000;

/** The deliveries that staff ask for. Whoever changes a delivery locks its endpoint first. */
@Injectable()
export class ReplayDeliveries {
  constructor(
    private readonly transactions: Transactions,
    private readonly deliveryJobs: DeliveryJobs,
    private readonly jobs: Jobs,
  ) {}

  /** One that is waiting out its backoff is tried now. */
  one(id: string): Promise<DeliveryView> {
    return this.transactions.run(async (tx) => {
      const [seen] = await tx.find(Delivery, [id]);
      if (!seen) throw notFound('webhook delivery');
      const endpoint = await lockEnabled(tx, seen.endpointId);
      const delivery = (await tx.lock(Delivery, [id])).get(id) ?? seen;

      if (delivery.status === 'pending') await this.jobs.retry(tx, [delivery.jobId]);
      else await this.restart(tx, endpoint, [delivery]);
      return toDeliveryView(delivery);
    });
  }

  failed(endpointId: string, { since = new Date(0) }: Replay): Promise<Replayed> {
    return this.transactions.run(async (tx) => {
      const endpoint = await lockEnabled(tx, endpointId);
      const failed = await tx.select(
        Delivery,
        `FORCE INDEX (by_endpoint) WHERE endpoint_id = ? AND status = 'failed' AND created_at >= ?
         ORDER BY id LIMIT ${REPLAYS_PER_CALL + 1} FOR UPDATE`,
        [endpointId, since],
      );
      const deliveries = failed.slice(0, REPLAYS_PER_CALL);
      await this.restart(tx, endpoint, deliveries);
      return { replayed: deliveries.length, more: failed.length > deliveries.length };
    });
  }

  sendTest(endpointId: string): Promise<DeliveryView> {
    return this.transactions.run(async (tx) => {
      const endpoint = await lockEnabled(tx, endpointId);
      const event = { id: newId(), type: 'webhook.test', time: new Date(), data: { endpointId } };
      const delivery = newDelivery(endpointId, event);
      await tx.insert(Delivery, [delivery]);
      await this.deliveryJobs.enqueue(tx, endpoint, [delivery]);
      return toDeliveryView(delivery);
    });
  }

  private async restart(tx: Transaction, endpoint: Endpoint, deliveries: Delivery[]): Promise<void> {
    for (const delivery of deliveries)
      Object.assign(delivery, { status: 'pending', jobId: newId(), failures: 0, updatedAt: new Date() });
    await tx.upsert(Delivery, deliveries, ['status', 'jobId', 'failures', 'updatedAt']);
    await this.deliveryJobs.enqueue(tx, endpoint, deliveries);
  }
}

async function lockEnabled(tx: Transaction, endpointId: string): Promise<Endpoint> {
  const endpoint = await lockEndpoint(tx, endpointId);
  if (!endpoint.enabled)
    throw new Problem(409, 'endpoint_disabled', 'This webhook endpoint is disabled. Enable it first.');
  return endpoint;
}
