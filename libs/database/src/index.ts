export { BoundedQueue } from './bounded-queue.js';
export { Breather } from './breather.js';
export { AfterCommit, BeforeCommit, EveryEvent } from './commit-listeners.js';
export { Database } from './database.js';
export { databaseTime } from './database-time.js';
export { DatabaseModule } from './database.module.js';
export { DatabaseSettings } from './database.settings.js';
export { isUnavailable, QueueFull, Unavailable } from './errors.js';
export {
  defineEvent,
  definedEvents,
  type DataOf,
  type EventDefinition,
  type EventOf,
  type ShopEvent,
} from './events.js';
export { groupBy } from './group-by.js';
export { GroupCommit, type Outcome } from './group-commit.js';
export { eventIds, firstIdAt, newId } from './ids.js';
export { migrate, TablesMigration } from './migrations.js';
export { isOverloaded } from './overload.js';
export { Pools, type PoolUse } from './pools.js';
export { Retention } from './retention.js';
export { ROLES, ServedRoles, type Role } from './roles.js';
export { Routines, type Routine } from './routines.js';
export { schema, type Invariant } from './schema.js';
export { keepCurrency } from './settle-shop.js';
export { Sql } from './sql.js';
export { Transaction } from './transaction.js';
export { Transactions } from './transactions.js';
export { assertOutsideTransaction, runAs, type PoolName } from './work-context.js';
