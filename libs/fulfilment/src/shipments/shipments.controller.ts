import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import {
  Caller,
  Idempotent,
  pageOf,
  pageQuery,
  Route,
  type IdempotentRequest,
  type Page,
  type PageQuery,
} from '@openrun/http';
import { DeliverShipment } from './deliver-shipment.js';
import { ShipOrders } from './ship-orders.js';
import { ShipmentSearch } from './shipment-search.js';
import {
  newShipmentSchema,
  shipmentSchema,
  type NewShipment,
  type ShipmentView,
} from './shipments.schemas.js';

@Controller('v1')
export class ShipmentsController {
  constructor(private readonly search: ShipmentSearch) {}

  @Get('orders/:id/shipments')
  @Route('List the shipments of one of your orders, oldest first', { returns: pageOf(shipmentSchema) })
  ofOrder(
    @Param('id') orderId: string,
    @Query({ schema: pageQuery }) query: PageQuery,
    @Caller() customer: Caller,
  ): Promise<Page<ShipmentView>> {
    return this.search.ofOrder(orderId, query, customer.id);
  }
}

@Controller('v1/admin')
export class StaffShipmentsController {
  constructor(
    private readonly shipping: ShipOrders,
    private readonly delivering: DeliverShipment,
    private readonly search: ShipmentSearch,
  ) {}

  @Post('orders/:id/shipments')
  @Route('Ship all or part of a paid order', {
    status: 201,
    returns: shipmentSchema,
    refusals: { 409: ['invalid_state', 'quantity_unavailable'], 422: ['idempotency_key_reused'] },
  })
  ship(
    @Param('id') orderId: string,
    @Body({ schema: newShipmentSchema }) shipment: NewShipment,
    @Caller() by: Caller,
    @Idempotent() request: IdempotentRequest,
  ): Promise<ShipmentView> {
    return this.shipping.ship({ ...shipment, orderId, by, request });
  }

  @Get('orders/:id/shipments')
  @Route('List the shipments of any order, oldest first', { returns: pageOf(shipmentSchema) })
  ofOrder(
    @Param('id') orderId: string,
    @Query({ schema: pageQuery }) query: PageQuery,
  ): Promise<Page<ShipmentView>> {
    return this.search.ofOrder(orderId, query);
  }

  @Post('shipments/:id/deliver')
  @Route('Mark a shipment delivered, which opens its claim window', { returns: shipmentSchema })
  deliver(@Param('id') id: string, @Caller() by: Caller): Promise<ShipmentView> {
    return this.delivering.deliver(id, by);
  }
}
