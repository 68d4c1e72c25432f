import { Module } from '@nestjs/common';
import { DatabaseModule } from '@openrun/database';
import { ShopSettings } from '@openrun/settings';
import { connectGateways } from './gateways/connect-gateways.js';
import { Gateways } from './gateways/gateways.js';
import { SandboxLedger } from './gateways/sandbox/sandbox-ledger.js';
import { SandboxCharge, SandboxRefund } from './gateways/sandbox/sandbox.entities.js';
import { CreatePayments1798900500000 } from './migrations/create-payments.js';
import { GatewayWebhooks } from './gateways/gateway-webhooks.js';
import { Payment } from './payment.entity.js';
import { paymentInvariants } from './payments.audit.js';
import { Payments } from './payments.js';
import { PaymentSettings } from './payments.settings.js';
import { RefundRecords } from './refunds/refund-records.js';
import { Refund } from './refunds/refund.entity.js';
import { Refunds } from './refunds/refunds.js';
import { SendRefunds } from './refunds/send-refunds.js';

const exported = [PaymentSettings, Payments, Refunds, GatewayWebhooks];

@Module({
  imports: [
    DatabaseModule.forFeature({
      entities: [Payment, Refund, SandboxCharge, SandboxRefund],
      migrations: [CreatePayments1798900500000],
      invariants: paymentInvariants,
    }),
  ],
  providers: [
    ...exported,
    RefundRecords,
    SendRefunds,
    SandboxLedger,
    {
      provide: Gateways,
      inject: [PaymentSettings, ShopSettings, SandboxLedger],
      useFactory: connectGateways,
    },
  ],
  exports: [...exported, Gateways],
})
export class PaymentsModule {}
