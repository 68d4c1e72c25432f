import { Injectable } from '@nestjs/common';
import { Transactions, type Transaction } from '@openrun/database';
import { notFound, Problem, type Caller } from '@openrun/http';
import { deliverUnits, Orders, type OrderBook } from '@openrun/orders';
import { OrderDelivered } from '../fulfilment.events.js';
import { unitsOf } from '../items.js';
import { presentShipments } from './shipment-view.js';
import { Shipment, ShipmentLine } from './shipment.entities.js';
import type { ShipmentView } from './shipments.schemas.js';

@Injectable()
export class DeliverShipment {
  constructor(
    private readonly transactions: Transactions,
    private readonly orders: Orders,
  ) {}

  /** A repeat changes nothing, so the claim window stays counted from the first time. */
  deliver(shipmentId: string, by: Caller): Promise<ShipmentView> {
    return this.transactions.run(async (tx) => {
      const [unlocked] = await tx.find(Shipment, [shipmentId]);
      if (!unlocked) throw notFound('shipment');
      const book = await this.orders.lock(tx, [unlocked.orderId]);
      const shipment = (await tx.find(Shipment, [shipmentId]))[0]!;
      if (!shipment.deliveredAt) await this.record(tx, book, shipment, by);
      return (await presentShipments(tx, [shipment]))[0]!;
    });
  }

  private async record(tx: Transaction, book: OrderBook, shipment: Shipment, by: Caller): Promise<void> {
    const { id: shipmentId, orderId, claimId, carrier, trackingNumber } = shipment;
    const order = book.get(orderId)!;
    const items = unitsOf(await tx.find(ShipmentLine, [shipmentId]));
    const now = new Date();

    if (claimId) {
      book.note(orderId, { type: 'replacement_delivered', by, detail: { shipmentId, claimId, items } });
    } else {
      const step = { type: 'delivered', by, detail: { shipmentId } };
      const delivered = book.change(order, step, () => deliverUnits(order, items, now));
      if (delivered instanceof Problem) throw delivered;
    }

    shipment.deliveredAt = now;
    await tx.upsert(Shipment, [shipment], ['deliveredAt']);
    await book.save();
    const { customerId } = order;
    tx.publish(OrderDelivered, { orderId, customerId, shipmentId, claimId, carrier, trackingNumber, items });
  }
}
