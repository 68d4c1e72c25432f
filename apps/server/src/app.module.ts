import { Module, type DynamicModule } from '@nestjs/common';
import { CatalogModule } from '@openrun/catalog';
import { ChatModule } from '@openrun/chat';
import { DatabaseModule, type Role } from '@openrun/database';
import { FulfilmentModule } from '@openrun/fulfilment';
import { HttpModule } from '@openrun/http';
import { IdentityModule } from '@openrun/identity';
import { MessagingModule } from '@openrun/messaging';
import { NotificationsModule } from '@openrun/notifications';
import { OperationsModule } from '@openrun/operations';
import { OrdersModule, PayingModule } from '@openrun/orders';
import { ReviewsModule } from '@openrun/reviews';
import { StatsModule } from '@openrun/stats';
import { WebhooksModule } from '@openrun/webhooks';

@Module({
  imports: [
    HttpModule,
    MessagingModule,
    OperationsModule,
    IdentityModule,
    CatalogModule,
    OrdersModule,
    PayingModule,
    FulfilmentModule,
    ReviewsModule,
    ChatModule,
    NotificationsModule,
    WebhooksModule,
    StatsModule,
  ],
})
export class AppModule {
  static forRoles(roles: readonly Role[]): DynamicModule {
    return { module: AppModule, imports: [DatabaseModule.forRoot(roles)] };
  }
}
