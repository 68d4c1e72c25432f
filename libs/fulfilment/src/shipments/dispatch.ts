import type { Transaction } from '@openrun/database';
import type { OrderWithLines, Units } from '@openrun/orders';
import type { Traced } from '@openrun/telemetry';
import { OrderShipped } from '../fulfilment.events.js';
import { Shipment, ShipmentLine } from './shipment.entities.js';
import type { Tracking } from './shipments.schemas.js';

export interface Parcel extends Tracking {
  shipmentId: string;
  claimId: string | null;
  items: Units[];
}

/** The parcels that leave in one transaction, which holds their orders' locks. */
export class Dispatch {
  private readonly shipments: Shipment[] = [];
  private readonly lines: ShipmentLine[] = [];

  constructor(private readonly tx: Transaction) {}

  send({ id: orderId, customerId }: OrderWithLines, parcel: Parcel, cause?: Traced): void {
    const { shipmentId, claimId, carrier, trackingNumber, items } = parcel;
    this.shipments.push({
      id: shipmentId,
      orderId,
      claimId,
      carrier,
      trackingNumber,
      shippedAt: new Date(),
      deliveredAt: null,
    });
    this.lines.push(...items.map((item) => ({ ...item, shipmentId })));
    this.tx.publish(OrderShipped, { orderId, customerId, ...parcel }, cause);
  }

  async save(): Promise<void> {
    await this.tx.insert(Shipment, this.shipments);
    await this.tx.insert(ShipmentLine, this.lines);
  }
}
