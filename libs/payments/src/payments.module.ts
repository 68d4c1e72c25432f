import { Module } from '@nestjs/common';
import { DatabaseModule } from '@openrun/database';
import { CreatePayments1798900500000 } from './migrations/create-payments.js';
import { Payment } from './payment.entity.js';
import { Refund } from './refunds/refund.entity.js';
import { Refunds } from './refunds/refunds.js';

@Module({
  imports: [
    DatabaseModule.forFeature({ entities: [Payment, Refund], migrations: [CreatePayments1798900500000] }),
  ],
  providers: [Refunds],
  exports: [Refunds],
})
export class PaymentsModule {}
