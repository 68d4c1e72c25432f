import { Module, type DynamicModule, type Type } from '@nestjs/common';
import { EventEmitterModule } from '@nestjs/event-emitter';
import { ScheduleModule } from '@nestjs/schedule';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ShopSettings } from '@openrun/settings';
import { DataSource, type MigrationInterface } from 'typeorm';
import { CommitListeners } from './commit-listeners.js';
import { dataSourceOptions } from './data-source-options.js';
import { Database } from './database.js';
import { DatabaseSettings } from './database.settings.js';
import { migrate } from './migrations.js';
import { Pools } from './pools.js';
import { Retention } from './retention.js';
import { ServedRoles, type Role } from './roles.js';
import { Routines } from './routines.js';
import { schema, type Invariant } from './schema.js';
import { CreateShop1798900000001, settleShop } from './settle-shop.js';
import { Transactions } from './transactions.js';

interface Feature {
  entities: Type[];
  migrations: Type<MigrationInterface>[];
  invariants?: Invariant[];
}

@Module({})
export class DatabaseModule {
  /** Connects and applies pending migrations before any other provider can reach the database. */
  static forRoot(roles: readonly Role[]): DynamicModule {
    schema.migrations.add(CreateShop1798900000001);
    const shared = [DatabaseSettings, Pools, Database, Transactions, Routines, Retention];
    return {
      module: DatabaseModule,
      global: true,
      imports: [
        EventEmitterModule.forRoot({ maxListeners: 100 }),
        ScheduleModule.forRoot(),
        TypeOrmModule.forRootAsync({
          inject: [DatabaseSettings, Pools],
          useFactory: (settings: DatabaseSettings, pools: Pools) => ({
            ...dataSourceOptions(settings, pools),
            toRetry: () => false,
          }),
          dataSourceFactory: async (options) => migrate(await new DataSource(options!).initialize()),
        }),
      ],
      providers: [
        ...shared,
        CommitListeners,
        { provide: ServedRoles, useValue: new ServedRoles(roles) },
        {
          provide: ShopSettings,
          inject: [DataSource],
          useFactory: (source: DataSource) => settleShop(source, roles),
        },
      ],
      exports: [...shared, ServedRoles, ShopSettings],
    };
  }

  /** Declares a module's tables, and makes its repositories injectable. */
  static forFeature({ entities, migrations, invariants = [] }: Feature): DynamicModule {
    for (const entity of entities) schema.entities.add(entity);
    for (const migration of migrations) schema.migrations.add(migration);
    for (const invariant of invariants) schema.invariants.add(invariant);
    return TypeOrmModule.forFeature(entities);
  }
}
