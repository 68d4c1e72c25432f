import { Module } from '@nestjs/common';
import { DatabaseModule } from '@openrun/database';
import { Courier } from './courier.js';
import { WebhookDeliveriesController } from './deliveries.controller.js';
import { DeliveryJobs } from './delivery-jobs.js';
import { DeliveryLog } from './delivery-log.js';
import { Delivery } from './delivery.entity.js';
import { Destinations } from './destinations.js';
import { Endpoint } from './endpoint.entity.js';
import { WebhookEndpointsController } from './endpoints.controller.js';
import { Endpoints } from './endpoints.js';
import { CreateWebhooks1798901100000 } from './migrations/create-webhooks.js';
import { QueueDeliveries } from './queue-deliveries.js';
import { ReplayDeliveries } from './replay-deliveries.js';
import { SendDeliveries } from './send-deliveries.js';
import { webhookInvariants } from './webhooks.audit.js';
import { WebhooksSettings } from './webhooks.settings.js';

@Module({
  imports: [
    DatabaseModule.forFeature({
      entities: [Endpoint, Delivery],
      migrations: [CreateWebhooks1798901100000],
      invariants: webhookInvariants,
    }),
  ],
  controllers: [WebhookEndpointsController, WebhookDeliveriesController, QueueDeliveries],
  providers: [
    WebhooksSettings,
    {
      provide: Destinations,
      inject: [WebhooksSettings],
      useFactory: (settings: WebhooksSettings) => new Destinations(settings.WEBHOOK_ALLOWED_NETWORKS),
    },
    Courier,
    DeliveryJobs,
    DeliveryLog,
    Endpoints,
    ReplayDeliveries,
    SendDeliveries,
  ],
})
export class WebhooksModule {}
