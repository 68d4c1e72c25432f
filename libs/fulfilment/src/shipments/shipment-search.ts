import { Injectable } from '@nestjs/common';
import { Database } from '@openrun/database';
import { toPage, type Page, type PageQuery } from '@openrun/http';
import { assertOrder } from '../assert-order.js';
import { presentShipments } from './shipment-view.js';
import { Shipment } from './shipment.entities.js';
import type { ShipmentView } from './shipments.schemas.js';

@Injectable()
export class ShipmentSearch {
  constructor(private readonly database: Database) {}

  /** Oldest first. With a `customerId` the order must be theirs. */
  async ofOrder(
    orderId: string,
    { limit, cursor }: PageQuery,
    customerId?: string,
  ): Promise<Page<ShipmentView>> {
    await assertOrder(this.database, orderId, customerId);
    const found = await this.database.select(
      Shipment,
      'FORCE INDEX (by_order) WHERE order_id = ? AND id > ? ORDER BY id LIMIT ?',
      [orderId, cursor?.[0] ?? '', limit + 1],
    );
    const { items, nextCursor } = toPage(found, limit, ({ id }) => [id]);
    return { items: await presentShipments(this.database, items), nextCursor };
  }
}
