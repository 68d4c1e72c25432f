import { Module } from '@nestjs/common';
import { DatabaseModule } from '@openrun/database';
import { CountEvents } from './count-events.js';
import { CreateStats1798901200000 } from './migrations/create-stats.js';
import { StatsController } from './stats.controller.js';
import { ProductTotal } from './stats.entities.js';

@Module({
  imports: [DatabaseModule.forFeature({ entities: [ProductTotal], migrations: [CreateStats1798901200000] })],
  controllers: [StatsController, CountEvents],
})
export class StatsModule {}
