import { Injectable } from '@nestjs/common';
import { Sql } from '@openrun/database';
import type { PoolConnection } from 'mysql2';
import { DataSource } from 'typeorm';

@Injectable()
export class Snapshots {
  constructor(private readonly dataSource: DataSource) {}

  /** Every query of `work` sees the database as it was at one instant, and locks no row. */
  async read<T>(work: (sql: Sql) => Promise<T>): Promise<T> {
    const runner = this.dataSource.createQueryRunner();
    const connection: PoolConnection = await runner.connect();
    try {
      // Without SESSION this holds for the next transaction only.
      await runner.query('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ');
      await runner.query('START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY');
      return await work(new Sql(runner.manager));
    } finally {
      await runner.query('ROLLBACK').catch(() => connection.destroy());
      await runner.release();
    }
  }
}
