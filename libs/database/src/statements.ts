import type { PoolConnection } from 'mysql2';
import type { QueryRunner } from 'typeorm';
import { mayHaveCommitted, Unavailable } from './errors.js';

type Query = (...args: unknown[]) => Promise<unknown>;

/** Writes wait for company only up to this many characters, far below any server's limit on a packet. */
const TRIP_LENGTH = 1_000_000;

/**
 * Everything that is sent on a transaction's connection. In a rush each round trip waits for a turn of the event
 * loop while row locks are held, so statements travel together. MySQL runs them in order and stops at the first error.
 *
 * It also autocommits whatever follows a deadlock or a ROLLBACK. So there is one trip at a time, and none once a
 * statement has failed or the transaction is ending.
 */
export class Statements {
  open = true;
  /** The failure that rules out a commit, even if the caller swallowed it. */
  doom: unknown;
  private waiting: string[] = [];
  private nextTrip: Promise<unknown[]> | undefined;
  private last: Promise<unknown> = Promise.resolve();
  private readonly query: Query;

  constructor(
    private readonly runner: QueryRunner,
    private readonly connection: PoolConnection,
  ) {
    this.query = runner.query.bind(runner) as Query;
  }

  /** Goes through TypeORM, which must know that a transaction is open. What TypeORM sends later travels alone. */
  async begin(): Promise<void> {
    this.runner.query = ((statement: string) => this.post(statement, [])) as QueryRunner['query'];
    await this.runner.startTransaction();
    this.runner.query = (async (...args: unknown[]) => {
      this.assertOpen();
      return (await Promise.all([this.flush(), this.inTurn(() => this.query(...args))]))[1];
    }) as QueryRunner['query'];
  }

  /** For a statement whose answer is not needed. It goes with the next trip, where its error shows. */
  async post(statement: string, parameters: unknown[]): Promise<void> {
    this.add(statement, parameters);
    if (this.waiting.reduce((sum, { length }) => sum + length, 0) > TRIP_LENGTH) await this.flush();
  }

  /** Those that are asked at once, as under `Promise.all`, share a trip. */
  async ask(statement: string, parameters: unknown[]): Promise<unknown> {
    const place = this.add(statement, parameters);
    return (await this.flush())[place];
  }

  assertOpen(): void {
    if (!this.open)
      throw new Error('This transaction has ended. Await all of its work inside `transactions.run`.');
  }

  assertNotDoomed(): void {
    if (this.doom) throw this.doom;
  }

  /** COMMIT goes with the last writes, and runs only if they all succeed. */
  async commit(): Promise<void> {
    this.open = false;
    await this.last;
    this.assertNotDoomed();
    this.waiting.push('COMMIT');
    await this.flush().catch((cause: unknown) => {
      if (!mayHaveCommitted(cause)) throw cause;
      throw (this.doom = new Unavailable(
        'The database did not confirm the commit. Repeat the request to learn its outcome.',
        { cause },
      ));
    });
  }

  async rollBack(): Promise<void> {
    this.open = false;
    await this.last;
    await this.query('ROLLBACK');
  }

  private add(statement: string, parameters: unknown[]): number {
    this.assertOpen();
    return this.waiting.push(this.connection.format(statement, parameters)) - 1;
  }

  /** Resolves to an answer for each statement that was waiting. */
  private flush(): Promise<unknown[]> {
    return (this.nextTrip ??= this.inTurn(async () => {
      const statements = this.waiting;
      this.waiting = [];
      this.nextTrip = undefined;
      if (statements.length === 0) return [];
      const answers = await this.query(statements.join(';\n'));
      return statements.length === 1 ? [answers] : (answers as unknown[]);
    }));
  }

  private inTurn<T>(trip: () => Promise<T>): Promise<T> {
    const result = this.last.then(() => {
      this.assertNotDoomed();
      return trip();
    });
    this.last = result.catch((error: unknown) => (this.doom ??= error));
    return result;
  }
}
