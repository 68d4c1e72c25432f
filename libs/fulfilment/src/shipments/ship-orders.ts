import { Injectable } from '@nestjs/common';
import { newId, Transactions, type Transaction } from '@openrun/database';
import { IdempotencyKeys, notFound, Problem, type Caller, type IdempotentRequest } from '@openrun/http';
import { Orders, shipUnits } from '@openrun/orders';
import type { Traced } from '@openrun/telemetry';
import { Dispatch } from './dispatch.js';
import { presentShipments } from './shipment-view.js';
import { Shipment } from './shipment.entities.js';
import type { NewShipment, ShipmentView } from './shipments.schemas.js';

export interface ShipOrder extends NewShipment, Traced {
  orderId: string;
  by: Caller;
  /** Left out by a caller that guards a whole list against repeats itself. */
  request?: IdempotentRequest;
}

@Injectable()
export class ShipOrders {
  private readonly group = this.transactions.group<ShipOrder, ShipmentView>('ship orders', (tx, commands) =>
    this.shipAll(tx, commands),
  );

  constructor(
    private readonly transactions: Transactions,
    private readonly orders: Orders,
  ) {}

  ship(command: ShipOrder): Promise<ShipmentView> {
    return this.group.submit(command);
  }

  /**
   * Gives each command its shipment or its refusal, in turn, so a later one sees what an earlier one shipped.
   * Nothing happens outside `tx`: roll it back for all or nothing, or for a dry run.
   */
  async shipAll(tx: Transaction, commands: ShipOrder[]): Promise<(ShipmentView | Problem)[]> {
    const book = await this.orders.lock(
      tx,
      commands.map(({ orderId }) => orderId),
    );
    const keys = await IdempotencyKeys.load(
      tx,
      commands.flatMap(({ request }) => request ?? []),
    );
    const dispatch = new Dispatch(tx);
    const now = new Date();

    const outcomes = commands.map((command): string | Problem => {
      const { orderId, carrier, trackingNumber, by, request, traceparent } = command;
      const order = book.get(orderId);
      if (!order) return notFound('order');
      const earlier = request && keys.recall(request);
      if (earlier !== undefined) return earlier;

      const detail = { shipmentId: newId(), carrier, trackingNumber };
      const step = { type: 'shipped', by, detail, traceparent };
      const items = book.change(order, step, () => shipUnits(order, command.items, now));
      if (items instanceof Problem) return items;
      dispatch.send(order, { ...detail, claimId: null, items }, command);
      if (request) keys.remember(request, detail.shipmentId);
      return detail.shipmentId;
    });

    await keys.save();
    await dispatch.save();
    await book.save();
    const shipments = await tx.find(
      Shipment,
      outcomes.filter((outcome) => typeof outcome === 'string'),
    );
    const views = new Map((await presentShipments(tx, shipments)).map((view) => [view.id, view]));
    return outcomes.map((outcome) => (outcome instanceof Problem ? outcome : views.get(outcome)!));
  }
}
