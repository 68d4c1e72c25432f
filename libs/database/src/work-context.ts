import { AsyncLocalStorage } from 'node:async_hooks';
import type { Role } from './roles.js';

/** `maintenance` is for long statements: migrations, audits and exports. */
export type PoolName = Role | 'maintenance';

interface WorkContext {
  pool: PoolName;
  transaction?: { readonly open: boolean };
}

const context = new AsyncLocalStorage<WorkContext>();

/** Starts separate work, whose connections come from the named pool. */
export function runAs<T>(pool: PoolName, work: () => T): T {
  assertOutsideTransaction(`Starting work on the ${pool} pool`);
  return runDetached(pool, work);
}

/** For work that its caller does not wait for, and which therefore may be set off from a transaction. */
export function runDetached<T>(pool: PoolName, work: () => T): T {
  return context.run({ pool }, work);
}

export function runInside<T>(transaction: { readonly open: boolean }, work: () => T): T {
  return context.run({ pool: currentPool(), transaction }, work);
}

export function currentPool(): PoolName {
  return context.getStore()?.pool ?? 'api';
}

/** Call before anything that must not wait while a connection is held: Kafka, a gateway, another connection. */
export function assertOutsideTransaction(action: string): void {
  if (context.getStore()?.transaction?.open) {
    throw new Error(
      `${action} is not allowed inside a transaction, which holds a connection and row locks. ` +
        'Use the open `tx` for queries, and move anything else to a job or an @AfterCommit listener.',
    );
  }
}
