import mysql, { type SqlValue } from 'mysql2';
import type { EntityMetadata, ObjectLiteral } from 'typeorm';

interface Column {
  property: string;
  name: string;
  type: unknown;
}

const tables = new WeakMap<EntityMetadata, Table>();

/** An entity's table, for statements over many rows. TypeORM's own hydration costs more than such a statement. */
export class Table {
  readonly name: string;
  readonly key: string;
  readonly selectList: string;
  readonly insertList: string;
  private readonly columns: Column[];
  private readonly inserted: Column[];
  private readonly converted: Column[];

  static of(metadata: EntityMetadata): Table {
    let table = tables.get(metadata);
    if (!table) tables.set(metadata, (table = new Table(metadata)));
    return table;
  }

  private constructor(metadata: EntityMetadata) {
    this.name = metadata.tableName;
    this.key = metadata.primaryColumns[0]!.databaseName;
    this.columns = metadata.columns.map(({ propertyName, databaseName, type }) => ({
      property: propertyName,
      name: `\`${databaseName}\``,
      type,
    }));
    this.inserted = this.columns.filter((_, index) => !metadata.columns[index]!.isGenerated);
    this.converted = this.columns.filter(({ type }) => type === 'simple-json' || type === 'boolean');
    this.selectList = this.columns
      .map(({ name, property }) => `${this.name}.${name} AS \`${property}\``)
      .join(', ');
    this.insertList = this.inserted.map(({ name }) => name).join(', ');
  }

  columnOf(property: string): string {
    return this.columns.find((column) => column.property === property)!.name;
  }

  /** What follows VALUES. In a rush most of a row is the same as the row before, and is not escaped again. */
  toValues(rows: ObjectLiteral[]): string {
    const previous: unknown[] = [];
    const cells: string[] = [];
    const tuples = rows.map((row) => {
      this.inserted.forEach(({ property, type }, index) => {
        let value: unknown = row[property] ?? null;
        if (type === 'simple-json' && value !== null) value = JSON.stringify(value);
        const identity = value instanceof Date ? value.getTime() : value;
        if (identity !== previous[index]) cells[index] = toLiteral(value);
        previous[index] = identity;
      });
      return cells.join();
    });
    return `(${tuples.join('),(')})`;
  }

  /** Turns a selected row into the entity's shape, in place. */
  revive(row: ObjectLiteral): void {
    for (const { property, type } of this.converted) {
      if (row[property] !== null)
        row[property] = type === 'boolean' ? row[property] === 1 : JSON.parse(row[property]);
    }
  }
}

/** Only these two mean anything between single quotes. The driver also escapes the double quotes that JSON is full of. */
const SPECIAL = /['\\]/;

function toLiteral(value: unknown): string {
  if (typeof value === 'string' && !SPECIAL.test(value)) return `'${value}'`;
  return mysql.escape(value as SqlValue, true, 'Z');
}
