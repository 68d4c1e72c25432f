import type { QueryRunner } from 'typeorm';
import { isLostRace, isUnavailable, Unavailable } from './errors.js';

type Query = (...args: unknown[]) => Promise<unknown>;

/**
 * Everything that is sent on a transaction's connection. MySQL autocommits whatever follows a deadlock or a
 * ROLLBACK, so statements go one at a time, and none goes once the transaction is doomed or is ending.
 */
export class Statements {
  open = true;
  /** The failure that rules out a commit, even if the caller swallowed it. */
  doom: unknown;
  private last: Promise<unknown> = Promise.resolve();
  private readonly query: Query;

  constructor(runner: QueryRunner) {
    this.query = runner.query.bind(runner) as Query;
    runner.query = (async (...args: unknown[]) => {
      this.assertOpen();
      return this.send(args);
    }) as QueryRunner['query'];
  }

  assertOpen(): void {
    if (!this.open)
      throw new Error('This transaction has ended. Await all of its work inside `transactions.run`.');
  }

  assertNotDoomed(): void {
    if (this.doom) throw this.doom;
  }

  async commit(): Promise<void> {
    await this.close();
    this.assertNotDoomed();
    await this.query('COMMIT').catch((cause: unknown) => {
      if (isLostRace(cause)) throw cause;
      throw new Unavailable(
        'The database did not confirm the commit. Repeat the request to learn its outcome.',
        { cause },
      );
    });
  }

  async rollBack(): Promise<void> {
    await this.close();
    await this.query('ROLLBACK');
  }

  private close(): Promise<unknown> {
    this.open = false;
    return this.last;
  }

  private send(args: unknown[]): Promise<unknown> {
    const result = this.last.then(() => {
      this.assertNotDoomed();
      return this.query(...args);
    });
    this.last = result.catch((error: unknown) => {
      if (isUnavailable(error)) this.doom ??= error;
    });
    return result;
  }
}
