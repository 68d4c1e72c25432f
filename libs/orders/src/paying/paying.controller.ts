import { Body, Controller, Param, Post, Res } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { Caller, Route } from '@openrun/http';
import type { FastifyReply } from 'fastify';
import { orderSchema, type OrderView } from '../order-view.js';
import { PayOrders } from './pay-orders.js';
import {
  paymentSchema,
  paymentSessionSchema,
  type PaymentBody,
  type PaymentSession,
} from './paying.schemas.js';
import { PreparePayments } from './prepare-payments.js';

const OBSTACLES = ['invalid_state', 'payment_in_progress', 'too_many_payment_attempts'];

@Controller('v1/orders/:id')
export class PayingController {
  constructor(
    private readonly preparing: PreparePayments,
    private readonly paying: PayOrders,
  ) {}

  @Post('payment-session')
  @Route("Get what the gateway's widget needs to take a payment", {
    returns: paymentSessionSchema,
    refusals: { 409: [...OBSTACLES, 'amount_not_payable'] },
  })
  prepare(@Param('id') orderId: string, @Caller() customer: Caller): Promise<PaymentSession> {
    return this.preparing.prepare(orderId, customer.id);
  }

  @Post('payment')
  @Route('Pay an order. Repeating it with the same key never charges again', {
    returns: orderSchema,
    refusals: { 402: ['payment_declined'], 409: [...OBSTACLES, 'payment_mismatch', 'payment_refunded'] },
  })
  @ApiResponse({
    status: 202,
    description: 'The outcome is not known yet. Repeat the request, or read the order.',
    standardSchema: orderSchema,
  })
  async pay(
    @Param('id') orderId: string,
    @Body({ schema: paymentSchema }) { paymentKey }: PaymentBody,
    @Caller() customer: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<OrderView> {
    const { order, known } = await this.paying.pay(orderId, paymentKey, customer.id);
    if (!known) void reply.status(202).header('retry-after', 1);
    return order;
  }
}
