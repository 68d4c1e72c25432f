import { Injectable } from '@nestjs/common';
import type { PoolConnection, PoolOptions } from 'mysql2';
import { Gauge } from 'prom-client';
import { DatabaseSettings } from './database.settings.js';
import { Pool } from './pool.js';
import { assertOutsideTransaction, currentPool, type PoolName } from './work-context.js';

export interface PoolUse {
  name: string;
  size: number;
  inUse: number;
  waiting: number;
}

const live = new Set<Pools>();

new Gauge({
  name: 'openrun_pool_connections',
  help: 'Database connections by pool: its size, those in use, and the callers that wait for one.',
  labelNames: ['pool', 'state'],
  collect(): void {
    for (const { name, size, inUse, waiting } of [...live].flatMap((pools) => pools.use())) {
      this.set({ pool: name, state: 'size' }, size);
      this.set({ pool: name, state: 'in_use' }, inUse);
      this.set({ pool: name, state: 'waiting' }, waiting);
    }
  },
});

/**
 * Stands where TypeORM expects the mysql2 driver. Every repository, query builder and transaction therefore
 * passes the one-connection guard and draws on the pool of the role that it runs for.
 */
@Injectable()
export class Pools {
  private pools = new Map<PoolName, Pool>();

  constructor(private readonly settings: DatabaseSettings) {}

  sizeOf(name: PoolName): number {
    return this.sizes()[name];
  }

  use(): PoolUse[] {
    return [...this.pools.values()].map(({ name, limits, inUse, waiting }) => ({
      name,
      size: limits.size,
      inUse: inUse.size,
      waiting,
    }));
  }

  createPool(options: PoolOptions): this {
    const { DATABASE_WAIT_MS, QUEUE_LIMIT } = this.settings;
    for (const [name, size] of Object.entries(this.sizes()) as [PoolName, number][]) {
      const patience =
        name === 'maintenance'
          ? { waitMs: 60_000, silenceMs: 3_600_000 }
          : { waitMs: DATABASE_WAIT_MS, silenceMs: 15_000 };
      this.pools.set(name, new Pool(name, options, { size, queueLimit: QUEUE_LIMIT, ...patience }));
    }
    live.add(this);
    return this;
  }

  getConnection(callback: (error: unknown, connection?: PoolConnection) => void): void {
    assertOutsideTransaction('Asking for a second connection');
    this.pools
      .get(currentPool())!
      .acquire()
      .then((connection) => callback(null, connection), callback);
  }

  end(callback: () => void): void {
    live.delete(this);
    void Promise.all([...this.pools.values()].map((pool) => pool.close())).then(() => callback());
  }

  private sizes(): Record<PoolName, number> {
    return {
      api: this.settings.API_POOL_SIZE,
      relay: this.settings.RELAY_POOL_SIZE,
      consumers: this.settings.CONSUMERS_POOL_SIZE,
      jobs: this.settings.JOBS_POOL_SIZE,
      maintenance: 4,
    };
  }
}
