import { Module, type DynamicModule } from '@nestjs/common';
import { DatabaseModule, type Role } from '@openrun/database';
import { HttpModule } from '@openrun/http';
import { IdentityModule } from '@openrun/identity';
import { MessagingModule } from '@openrun/messaging';
import { OperationsModule } from '@openrun/operations';

@Module({
  imports: [HttpModule, MessagingModule, OperationsModule, IdentityModule],
})
export class AppModule {
  static forRoles(roles: readonly Role[]): DynamicModule {
    return { module: AppModule, imports: [DatabaseModule.forRoot(roles)] };
  }
}
