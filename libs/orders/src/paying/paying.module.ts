import { Module } from '@nestjs/common';
import { DatabaseModule } from '@openrun/database';
import { PaymentsModule } from '@openrun/payments';
import { OrdersModule } from '../orders.module.js';
import { CheckPayments } from './check-payments.js';
import { HearGateways } from './hear-gateways.js';
import { PayOrders } from './pay-orders.js';
import { payingInvariants } from './paying.audit.js';
import { PayingController } from './paying.controller.js';
import { PaymentHistory } from './payment-history.js';
import { PaymentWebhooksController } from './payment-webhooks.controller.js';
import { PreparePayments } from './prepare-payments.js';
import { SettlePayments } from './settle-payments.js';
import { StaffPaymentsController } from './staff-payments.controller.js';
import { StartPayments } from './start-payments.js';

@Module({
  imports: [
    OrdersModule,
    PaymentsModule,
    DatabaseModule.forFeature({ entities: [], migrations: [], invariants: payingInvariants }),
  ],
  controllers: [PayingController, PaymentWebhooksController, StaffPaymentsController],
  providers: [
    PreparePayments,
    PayOrders,
    StartPayments,
    SettlePayments,
    CheckPayments,
    HearGateways,
    PaymentHistory,
  ],
})
export class PayingModule {}
