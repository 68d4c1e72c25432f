import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Traced } from '@openrun/telemetry';
import type { PoolConnection } from 'mysql2';
import { Counter } from 'prom-client';
import { DataSource } from 'typeorm';
import { CommitListeners } from './commit-listeners.js';
import { DatabaseSettings } from './database.settings.js';
import { isLostRace } from './errors.js';
import { GroupCommit, type Outcome } from './group-commit.js';
import { Statements } from './statements.js';
import { Transaction } from './transaction.js';
import { runInside } from './work-context.js';

const MAX_ATTEMPTS = 6;

const reruns = new Counter({
  name: 'openrun_transaction_reruns_total',
  help: 'Units of work that ran again after a deadlock or a lost race for a unique key or a check.',
});

@Injectable()
export class Transactions {
  constructor(
    private readonly dataSource: DataSource,
    private readonly listeners: CommitListeners,
    private readonly settings: DatabaseSettings,
  ) {}

  /**
   * Runs `work` in one transaction. After a deadlock, a duplicate key or a failed CHECK it runs again from the start,
   * so it must change nothing but the database.
   */
  async run<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt += 1) {
      try {
        return await this.attempt(work);
      } catch (error) {
        if (!isLostRace(error) || attempt === MAX_ATTEMPTS) throw error;
        reruns.inc();
        await sleep(Math.random() * 2 ** attempt);
      }
    }
  }

  /** Feeds a use case that is written over a list with whatever commands queued while its last commit ran. */
  group<Command extends Traced, Result>(
    name: string,
    useCase: (tx: Transaction, commands: Command[]) => Promise<Outcome<Result>[]>,
  ): GroupCommit<Command, Result> {
    return new GroupCommit(name, this.settings, (commands) => this.run((tx) => useCase(tx, commands)));
  }

  private async attempt<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    const runner = this.dataSource.createQueryRunner();
    const connection: PoolConnection = await runner.connect();
    const statements = new Statements(runner, connection);
    const tx = new Transaction(runner.manager, statements);
    let result: T;
    try {
      await statements.begin();
      result = await runInside(tx, async () => {
        const value = await work(tx);
        statements.assertNotDoomed();
        await this.listeners.beforeCommit(tx);
        return value;
      });
      await statements.commit();
    } catch (error) {
      // A connection that may still be inside a transaction never returns to the pool.
      await statements.rollBack().catch(() => connection.destroy());
      throw statements.doom ?? error;
    } finally {
      await runner.release();
    }
    this.listeners.afterCommit(tx.events);
    return result;
  }
}
