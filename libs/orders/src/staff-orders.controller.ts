import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { Caller, Idempotent, pageOf, Route, type IdempotentRequest, type Page } from '@openrun/http';
import { CANCEL_REFUSALS, CancelOrders } from './cancel-orders.js';
import { OrderSearch } from './order-search.js';
import { orderSchema, type OrderView } from './order-view.js';
import {
  cancellationSchema,
  staffOrderQuery,
  timelineEntrySchema,
  type Cancellation,
  type OrderQuery,
  type TimelineEntryView,
} from './orders.schemas.js';

@Controller('v1/admin/orders')
export class StaffOrdersController {
  constructor(
    private readonly cancelling: CancelOrders,
    private readonly search: OrderSearch,
  ) {}

  @Get()
  @Route('List and filter all orders, newest first', { returns: pageOf(orderSchema) })
  list(@Query({ schema: staffOrderQuery }) query: OrderQuery): Promise<Page<OrderView>> {
    return this.search.list(query);
  }

  @Get(':id')
  @Route('Read any order', { returns: orderSchema })
  get(@Param('id') id: string): Promise<OrderView> {
    return this.search.get(id);
  }

  @Get(':id/timeline')
  @Route('Read the steps of any order', { returns: pageOf(timelineEntrySchema) })
  timeline(@Param('id') id: string): Promise<Page<TimelineEntryView>> {
    return this.search.timeline(id);
  }

  @Post(':id/cancel')
  @Route("Cancel all or part of an order on its customer's behalf", {
    returns: orderSchema,
    refusals: CANCEL_REFUSALS,
  })
  cancel(
    @Param('id') orderId: string,
    @Body({ schema: cancellationSchema }) cancellation: Cancellation,
    @Caller() by: Caller,
    @Idempotent() request: IdempotentRequest,
  ): Promise<OrderView> {
    return this.cancelling.cancel({ ...cancellation, orderId, by, request });
  }
}
