import type { Type } from '@nestjs/common';
import { currentTraceparent, type Traced } from '@openrun/telemetry';
import type { EntityManager } from 'typeorm';
import type { EventDefinition, ShopEvent } from './events.js';
import { eventIds } from './ids.js';
import { Sql } from './sql.js';
import type { Statements } from './statements.js';

/** One attempt at a unit of work, on one connection. `Transactions.run` begins and ends it. */
export class Transaction extends Sql {
  readonly events: ShopEvent[] = [];
  private readonly eventIds = eventIds();

  constructor(
    manager: EntityManager,
    private readonly statements: Statements,
  ) {
    super(manager);
  }

  get open(): boolean {
    return this.statements.open;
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
    this.statements.assertOpen();
    const traceparent = cause ? cause.traceparent : currentTraceparent();
    this.events.push({ id: this.eventIds.next().value, definition, time: new Date(), data, traceparent });
  }

  /** Writes are sent along with the next read, or at the commit, and that is where one fails. */
  override post(statement: string, parameters: unknown[] = []): Promise<void> {
    return this.statements.post(statement, parameters);
  }

  protected override ask(statement: string, parameters: unknown[]): Promise<unknown> {
    return this.statements.ask(statement, parameters);
  }
}
