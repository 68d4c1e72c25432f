import { Module } from '@nestjs/common';
import { DatabaseModule } from '@openrun/database';
import { ShopSettings } from '@openrun/settings';
import { Calendar } from './calendar.js';
import { CountEvents } from './count-events.js';
import { ExportStats } from './export-stats.js';
import { FileTallies } from './file-tallies.js';
import { LiveStats } from './live-stats.js';
import { CreateStats1798901200000 } from './migrations/create-stats.js';
import { RankingsController } from './rankings.controller.js';
import { Rankings } from './rankings.js';
import { Reports } from './reports.js';
import { statsInvariants } from './stats.audit.js';
import { StatsController } from './stats.controller.js';
import { Bucket, Tally, Total } from './stats.entities.js';
import { StatsSettings } from './stats.settings.js';
import { StatsStore } from './stats.store.js';

@Module({
  imports: [
    DatabaseModule.forFeature({
      entities: [Tally, Bucket, Total],
      migrations: [CreateStats1798901200000],
      invariants: statsInvariants,
    }),
  ],
  controllers: [StatsController, RankingsController, CountEvents],
  providers: [
    {
      provide: Calendar,
      inject: [ShopSettings],
      useFactory: ({ SHOP_TIME_ZONE }: ShopSettings) => new Calendar(SHOP_TIME_ZONE),
    },
    ExportStats,
    FileTallies,
    LiveStats,
    Rankings,
    Reports,
    StatsSettings,
    StatsStore,
  ],
})
export class StatsModule {}
