import { Controller, Get, Param } from '@nestjs/common';
import { pageOf, Route, type Page } from '@openrun/http';
import { staffPaymentSchema, type StaffPayment } from './paying.schemas.js';
import { PaymentHistory } from './payment-history.js';

@Controller('v1/admin/orders/:id/payments')
export class StaffPaymentsController {
  constructor(private readonly history: PaymentHistory) {}

  @Get()
  @Route("List an order's payment attempts with their refunds, oldest first", {
    returns: pageOf(staffPaymentSchema),
  })
  async list(@Param('id') orderId: string): Promise<Page<StaffPayment>> {
    return { items: await this.history.of(orderId), nextCursor: null };
  }
}
