import type { Type } from '@nestjs/common';
import { currentTraceparent, type Traced } from '@openrun/telemetry';
import type { QueryRunner } from 'typeorm';
import { isUnavailable } from './errors.js';
import type { EventDefinition, ShopEvent } from './events.js';
import { newId } from './ids.js';
import { Sql } from './sql.js';

/** One attempt at a unit of work, on one connection. `Transactions.run` begins and ends it. */
export class Transaction extends Sql {
  readonly events: ShopEvent[] = [];
  open = true;
  private doom: unknown;

  constructor(runner: QueryRunner) {
    super(runner.manager);

    // After a deadlock MySQL has rolled everything back and would autocommit whatever came next. So even if
    // the caller swallows the error, each later statement fails with it, COMMIT included.
    const query = runner.query.bind(runner) as (...args: unknown[]) => Promise<unknown>;
    runner.query = (async (...args: unknown[]) => {
      this.assertOpen();
      if (this.doom && args[0] !== 'ROLLBACK') throw this.doom;
      try {
        return await query(...args);
      } catch (error) {
        if (isUnavailable(error)) this.doom ??= error;
        throw error;
      }
    }) as QueryRunner['query'];
  }

  /** Locks the rows until the transaction ends, ids ascending. Unknown ids are left out. */
  async lock<Row extends { id: string }>(
    entity: Type<Row>,
    ids: Iterable<string>,
  ): Promise<Map<string, Row>> {
    const rows = await this.find(entity, ids, 'FOR UPDATE');
    return new Map(rows.map((row) => [row.id, row]));
  }

  /** Hands an event to the commit listeners. In a batch, `cause` is the command or event whose trace it continues. */
  publish<Data>(definition: EventDefinition<Data>, data: NoInfer<Data>, cause?: Traced): void {
    this.assertOpen();
    const traceparent = cause ? cause.traceparent : currentTraceparent();
    this.events.push({ id: newId(), definition, time: new Date(), data, traceparent });
  }

  private assertOpen(): void {
    if (!this.open)
      throw new Error('This transaction has ended. Await all of its work inside `transactions.run`.');
  }
}
