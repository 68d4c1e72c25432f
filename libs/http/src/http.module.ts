import { Global, Module } from '@nestjs/common';
import { DatabaseModule } from '@openrun/database';
import { HealthController } from './health.controller.js';
import { HttpSettings } from './http.settings.js';
import { IdempotencyKey } from './idempotency-key.entity.js';
import { LiveStreams } from './live-streams.js';
import { CreateIdempotencyKeys1798900000000 } from './migrations/create-idempotency-keys.js';

@Global()
@Module({
  imports: [
    DatabaseModule.forFeature({
      entities: [IdempotencyKey],
      migrations: [CreateIdempotencyKeys1798900000000],
    }),
  ],
  controllers: [HealthController],
  providers: [HttpSettings, LiveStreams],
  exports: [HttpSettings, LiveStreams],
})
export class HttpModule {}
