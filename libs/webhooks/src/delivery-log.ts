import { Injectable } from '@nestjs/common';
import { Database, Retention } from '@openrun/database';
import { notFound, toPage, type Page } from '@openrun/http';
import { Delivery, DELIVERY_STATUSES } from './delivery.entity.js';
import { Endpoints } from './endpoints.js';
import type { DeliveryQuery, DeliveryView } from './webhooks.schemas.js';
import { WebhooksSettings } from './webhooks.settings.js';
import { toDeliveryView } from './webhooks.views.js';

@Injectable()
export class DeliveryLog {
  constructor(
    private readonly database: Database,
    private readonly endpoints: Endpoints,
    settings: WebhooksSettings,
    retention: Retention,
  ) {
    retention.add({
      table: 'webhook_deliveries',
      where: "updated_at < ? AND status <> 'pending'",
      keepMs: settings.WEBHOOK_RETENTION_DAYS * 86_400_000,
    });
  }

  /** A page from each status, merged, so that one index serves the list with and without its filter. */
  async list(endpointId: string, { status, limit, cursor }: DeliveryQuery): Promise<Page<DeliveryView>> {
    await this.endpoints.get(endpointId);
    const statuses = status ? [status] : DELIVERY_STATUSES;
    const newest = `ORDER BY id DESC LIMIT ${limit + 1}`;
    const ofStatus = `(SELECT id FROM webhook_deliveries FORCE INDEX (by_endpoint)
                       WHERE endpoint_id = ? AND status = ? ${cursor ? 'AND id < ?' : ''} ${newest})`;
    const deliveries = await this.database.select(
      Delivery,
      `JOIN (${statuses.map(() => ofStatus).join(' UNION ALL ')}) AS page USING (id) ${newest}`,
      statuses.flatMap((one) => [endpointId, one, ...(cursor?.slice(0, 1) ?? [])]),
    );
    return toPage(deliveries.map(toDeliveryView), limit, ({ id }) => [id]);
  }

  async get(id: string): Promise<DeliveryView> {
    const [delivery] = await this.database.find(Delivery, [id]);
    if (!delivery) throw notFound('webhook delivery');
    return toDeliveryView(delivery);
  }
}
