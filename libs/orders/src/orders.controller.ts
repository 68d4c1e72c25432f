import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { Caller, Idempotent, pageOf, Route, type IdempotentRequest, type Page } from '@openrun/http';
import { CANCEL_REFUSALS, CancelOrders } from './cancel-orders.js';
import { OrderSearch } from './order-search.js';
import { orderSchema, type OrderView } from './order-view.js';
import {
  cancellationSchema,
  cartSchema,
  orderQuery,
  quoteSchema,
  timelineEntrySchema,
  type Cancellation,
  type Cart,
  type OrderQuery,
  type Quote,
  type TimelineEntryView,
} from './orders.schemas.js';
import { PlaceOrders } from './place-orders.js';
import { Quotes } from './quotes.js';

const CART_CONFLICTS = [
  'out_of_stock',
  'not_on_sale',
  'purchase_limit',
  'coupon_unavailable',
  'price_changed',
];

@Controller('v1/orders')
export class OrdersController {
  constructor(
    private readonly quotes: Quotes,
    private readonly placing: PlaceOrders,
    private readonly cancelling: CancelOrders,
    private readonly search: OrderSearch,
  ) {}

  @Post('quote')
  @Route('Price an order without holding anything', {
    returns: quoteSchema,
    refusals: { 404: ['product_not_found'], 409: CART_CONFLICTS },
  })
  quote(@Body({ schema: cartSchema }) cart: Cart, @Caller() customer: Caller): Promise<Quote> {
    return this.quotes.quote(customer.id, cart);
  }

  @Post()
  @Route('Place an order, which holds its stock until it is paid or expires', {
    status: 201,
    returns: orderSchema,
    refusals: {
      404: ['product_not_found'],
      409: [...CART_CONFLICTS, 'too_many_open_orders'],
      422: ['idempotency_key_reused'],
    },
  })
  place(
    @Body({ schema: cartSchema }) cart: Cart,
    @Caller() customer: Caller,
    @Idempotent() request: IdempotentRequest,
  ): Promise<OrderView> {
    return this.placing.place({ customerId: customer.id, cart, request });
  }

  @Get()
  @Route('List your orders, newest first', { returns: pageOf(orderSchema) })
  list(
    @Query({ schema: orderQuery }) query: OrderQuery,
    @Caller() customer: Caller,
  ): Promise<Page<OrderView>> {
    return this.search.list({ ...query, customerId: customer.id });
  }

  @Get(':id')
  @Route('Read one of your orders', { returns: orderSchema })
  get(@Param('id') id: string, @Caller() customer: Caller): Promise<OrderView> {
    return this.search.get(id, customer.id);
  }

  @Get(':id/timeline')
  @Route('Read the steps of one of your orders', { returns: pageOf(timelineEntrySchema) })
  timeline(@Param('id') id: string, @Caller() customer: Caller): Promise<Page<TimelineEntryView>> {
    return this.search.timeline(id, customer.id);
  }

  @Post(':id/cancel')
  @Route('Cancel all or part of an order', { returns: orderSchema, refusals: CANCEL_REFUSALS })
  cancel(
    @Param('id') orderId: string,
    @Body({ schema: cancellationSchema }) cancellation: Cancellation,
    @Caller() { id }: Caller,
    @Idempotent() request: IdempotentRequest,
  ): Promise<OrderView> {
    return this.cancelling.cancel({
      ...cancellation,
      orderId,
      customerId: id,
      by: { id, role: 'customer' },
      request,
    });
  }
}
