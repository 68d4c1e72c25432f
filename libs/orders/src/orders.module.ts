import { Module } from '@nestjs/common';
import { CouponsModule } from '@openrun/coupons';
import { DatabaseModule } from '@openrun/database';
import { PaymentsModule } from '@openrun/payments';
import { CancelOrders } from './cancel-orders.js';
import { ExpireOrders } from './expire-orders.js';
import { ExportOrders } from './export/export-orders.js';
import { OrderFilesController } from './export/order-files.controller.js';
import { CreateOrders1798900600000 } from './migrations/create-orders.js';
import { OrderListeners } from './order-listeners.js';
import { OrderSearch } from './order-search.js';
import { Order, OrderLine, TimelineEntry } from './order.entities.js';
import { orderInvariants } from './orders.audit.js';
import { OrdersController } from './orders.controller.js';
import { Orders } from './orders.js';
import { OrderSettings } from './orders.settings.js';
import { PlaceOrders } from './place-orders.js';
import { Quotes } from './quotes.js';
import { ShopController } from './shop.controller.js';
import { StaffOrdersController } from './staff-orders.controller.js';

@Module({
  imports: [
    CouponsModule,
    PaymentsModule,
    DatabaseModule.forFeature({
      entities: [Order, OrderLine, TimelineEntry],
      migrations: [CreateOrders1798900600000],
      invariants: orderInvariants,
    }),
  ],
  controllers: [OrdersController, StaffOrdersController, OrderFilesController, ShopController],
  providers: [
    OrderSettings,
    Orders,
    OrderSearch,
    Quotes,
    PlaceOrders,
    CancelOrders,
    ExpireOrders,
    ExportOrders,
    OrderListeners,
  ],
  exports: [Orders, OrderSearch],
})
export class OrdersModule {}
