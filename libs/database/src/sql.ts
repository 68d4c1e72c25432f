import type { Type } from '@nestjs/common';
import type { EntityManager, ObjectLiteral } from 'typeorm';
import { Table } from './table.js';

type Property<Row> = keyof Row & string;

/** An auto-increment `id` may be left out. */
type NewRow<Row> = Row | Omit<Row, 'id'>;

/**
 * Queries, on the pool (`Database`) or in a transaction (`Transaction`). Each method is one statement however
 * many rows it is given, and none for an empty list. An array parameter fills `IN (?)`.
 */
export class Sql {
  constructor(
    /** TypeORM's repositories and query builder, on the same connection. */
    readonly manager: EntityManager,
  ) {}

  query<Row = ObjectLiteral>(statement: string, parameters: unknown[] = []): Promise<Row[]> {
    return this.ask(statement, parameters) as Promise<Row[]>;
  }

  /** Resolves to the number of rows matched. */
  async execute(statement: string, parameters: unknown[] = []): Promise<number> {
    const { affectedRows } = (await this.ask(statement, parameters)) as { affectedRows: number };
    return affectedRows;
  }

  /** `select(Order, 'WHERE customer_id = ? ORDER BY id', [id])` */
  async select<Row extends object>(
    entity: Type<Row>,
    clauses: string,
    parameters: unknown[] = [],
  ): Promise<Row[]> {
    const table = this.tableOf(entity);
    const rows = await this.query<Row>(
      `SELECT ${table.selectList} FROM ${table.name} ${clauses}`,
      parameters,
    );
    for (const row of rows) table.revive(row);
    return rows;
  }

  /** The rows whose primary key is, or starts with, one of `ids`, in key order. */
  async find<Row extends object>(entity: Type<Row>, ids: Iterable<string>, locking = ''): Promise<Row[]> {
    const distinct = [...new Set(ids)];
    if (distinct.length === 0) return [];
    const { key } = this.tableOf(entity);
    // Left to itself MySQL scans a small table, and a locking scan waits for rows that were not asked for.
    return this.select(entity, `FORCE INDEX (PRIMARY) WHERE ${key} IN (?) ORDER BY ${key} ${locking}`, [
      distinct,
    ]);
  }

  insert<Row extends object>(entity: Type<Row>, rows: NewRow<NoInfer<Row>>[]): Promise<void> {
    return this.write(entity, rows, '');
  }

  /** Inserts the rows; where one exists, overwrites just the `changed` properties. This saves rows read by `lock`. */
  upsert<Row extends object>(
    entity: Type<Row>,
    rows: NoInfer<Row>[],
    changed: Property<Row>[],
  ): Promise<void> {
    return this.accumulate(entity, rows, [], changed);
  }

  /** Like `upsert`, but adds to a row's `counters`. Pass rows in key order, as they are locked in turn. */
  accumulate<Row extends object>(
    entity: Type<Row>,
    rows: NoInfer<Row>[],
    counters: Property<Row>[],
    changed: Property<Row>[] = [],
  ): Promise<void> {
    const table = this.tableOf(entity);
    const assignments = [...counters, ...changed].map((property) => {
      const column = table.columnOf(property);
      return `${column} = ${counters.includes(property) ? `${column} + ` : ''}VALUES(${column})`;
    });
    return this.write(entity, rows, `ON DUPLICATE KEY UPDATE ${assignments.join(', ')}`);
  }

  /** Like `execute`, when the number of rows is of no interest. */
  async post(statement: string, parameters: unknown[] = []): Promise<void> {
    await this.ask(statement, parameters);
  }

  protected ask(statement: string, parameters: unknown[]): Promise<unknown> {
    return this.manager.query(statement, parameters);
  }

  private async write(entity: Type, rows: object[], onDuplicate: string): Promise<void> {
    if (rows.length === 0) return;
    const table = this.tableOf(entity);
    await this.post(
      `INSERT INTO ${table.name} (${table.insertList}) VALUES ${table.toValues(rows)} ${onDuplicate}`,
    );
  }

  private tableOf(entity: Type): Table {
    return Table.of(this.manager.dataSource.getMetadata(entity));
  }
}
