import { Module } from '@nestjs/common';
import { DatabaseModule } from '@openrun/database';
import { OrdersModule } from '@openrun/orders';
import { AdvanceClaim } from './claims/advance-claim.js';
import { ClaimSearch } from './claims/claim-search.js';
import { Claim, ClaimLine } from './claims/claim.entities.js';
import { ClaimsController } from './claims/claims.controller.js';
import { ForgetClaims } from './claims/forget-claims.js';
import { RequestClaim } from './claims/request-claim.js';
import { StaffClaimsController } from './claims/staff-claims.controller.js';
import { fulfilmentInvariants } from './fulfilment.audit.js';
import { FulfilmentSettings } from './fulfilment.settings.js';
import { ImportTracking } from './import/import-tracking.js';
import { TrackingFilesController } from './import/tracking-files.controller.js';
import { CreateFulfilment1798900700000 } from './migrations/create-fulfilment.js';
import { DeliverShipment } from './shipments/deliver-shipment.js';
import { ShipOrders } from './shipments/ship-orders.js';
import { ShipmentSearch } from './shipments/shipment-search.js';
import { Shipment, ShipmentLine } from './shipments/shipment.entities.js';
import { ShipmentsController, StaffShipmentsController } from './shipments/shipments.controller.js';

@Module({
  imports: [
    OrdersModule,
    DatabaseModule.forFeature({
      entities: [Shipment, ShipmentLine, Claim, ClaimLine],
      migrations: [CreateFulfilment1798900700000],
      invariants: fulfilmentInvariants,
    }),
  ],
  controllers: [
    ShipmentsController,
    StaffShipmentsController,
    TrackingFilesController,
    ClaimsController,
    StaffClaimsController,
  ],
  providers: [
    FulfilmentSettings,
    ShipOrders,
    ImportTracking,
    DeliverShipment,
    ShipmentSearch,
    RequestClaim,
    AdvanceClaim,
    ClaimSearch,
    ForgetClaims,
  ],
})
export class FulfilmentModule {}
