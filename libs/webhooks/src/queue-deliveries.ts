import { Controller } from '@nestjs/common';
import { Database, type ShopEvent, type Sql, type Transaction } from '@openrun/database';
import { Consumers, Consumes } from '@openrun/messaging';
import { DeliveryJobs } from './delivery-jobs.js';
import { Delivery, newDelivery } from './delivery.entity.js';
import { Endpoint } from './endpoint.entity.js';

const CONSUMER = 'webhooks';

@Controller()
export class QueueDeliveries {
  constructor(
    private readonly jobs: DeliveryJobs,
    database: Database,
    consumers: Consumers,
  ) {
    // Never cached: an event that follows a subscription must find it.
    consumers.narrow(CONSUMER, async () =>
      (await readEnabled(database)).flatMap(({ eventTypes }) => eventTypes),
    );
  }

  /** Two statements for each endpoint that wants any of the events, however many they are. */
  @Consumes(CONSUMER, 'all', { patient: true })
  async queueAll(tx: Transaction, events: ShopEvent[]): Promise<void> {
    for (const endpoint of await readEnabled(tx)) {
      const deliveries = events
        .filter(({ definition }) => endpoint.eventTypes.includes(definition.type))
        .map((event) => ({
          ...newDelivery(endpoint.id, { ...event, type: event.definition.type }),
          traceparent: event.traceparent,
        }));
      await tx.insert(Delivery, deliveries);
      await this.jobs.enqueue(tx, endpoint, deliveries);
    }
  }
}

function readEnabled(sql: Sql): Promise<Endpoint[]> {
  return sql.select(Endpoint, 'WHERE enabled');
}
