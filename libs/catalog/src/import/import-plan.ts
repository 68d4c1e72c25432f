import type { Sql } from '@openrun/database';
import { Findings, inBatches, quoted, type ImportOptions, type Table } from '@openrun/spreadsheets';
import { Product } from '../product.entity.js';
import type { NumberedRow, ProductImportQuery, ProductRow } from './product-file.js';
import { applyPlan, planStock, type StockPlan } from './stock-plan.js';

/** Larger batches outlive the young generation, and the heap then grows by their garbage. */
export const BATCH = 250;
export const EDITABLE = [
  'name',
  'price',
  'maxPerCustomer',
  'saleStartsAt',
  'saleEndsAt',
  'archived',
] as const;

export type ProductImportOptions = ImportOptions & ProductImportQuery;

export interface Update {
  id: string;
  row: NumberedRow;
  stock: StockPlan | undefined;
}

/** What a file would change, worked out without locking a product. Rows that change nothing drop out here. */
export class ImportPlan {
  readonly additions: NumberedRow[] = [];
  readonly updates: Update[] = [];
  readonly warnings = new Findings();
  readonly errors: Findings;
  stockKept = 0;

  private constructor(
    private readonly table: Table<ProductRow>,
    private readonly options: ProductImportOptions,
  ) {
    this.errors = table.errors.copy();
  }

  static async make(sql: Sql, table: Table<ProductRow>, options: ProductImportOptions): Promise<ImportPlan> {
    const plan = new ImportPlan(table, options);
    const lines = new Map<string, number>();
    for (const [rows, done] of inBatches(table.rows, BATCH)) {
      options.onProgress?.('checking', done);
      for (const { sku, line } of rows) {
        if (lines.has(sku)) plan.errors.add(line, 'sku', `${quoted(sku)} is also on line ${lines.get(sku)}`);
        else lines.set(sku, line);
      }
      await plan.compare(sql, rows);
    }
    plan.checkColumns();
    await plan.checkAlteredSkus(sql, lines);
    await plan.checkLostZeros(sql, lines);
    plan.errors.refuseIfAny();
    return plan;
  }

  /** The stock that an update leaves, with a warning if the file asked for another. */
  settleStock({ row, stock: plan }: Update, current: number): number {
    if (!plan) return current;
    const { stock, kept, short } = applyPlan(plan, current);
    if (kept !== undefined) {
      this.stockKept += 1;
      const cause = `${quoted(row.sku)} has had sales or adjustments, which ${kept} might undo`;
      this.warnings.add(
        row.line,
        'stock',
        `stays at ${stock}: ${cause}. Edit an export, or choose to overwrite stock`,
      );
    }
    if (short) {
      this.warnings.add(
        row.line,
        'stock',
        `is 0: ${quoted(row.sku)} has sold ${short} more since the export than the file allows`,
      );
    }
    return stock;
  }

  checkWindow(row: NumberedRow, stored?: Product): void {
    const { saleStartsAt = stored?.saleStartsAt, saleEndsAt = stored?.saleEndsAt } = row;
    if (saleStartsAt && saleEndsAt && saleEndsAt <= saleStartsAt) {
      this.errors.add(row.line, 'saleEndsAt', 'must be after saleStartsAt');
    }
  }

  private async compare(sql: Sql, rows: NumberedRow[]): Promise<void> {
    const found = await sql.select(Product, 'FORCE INDEX (by_sku) WHERE sku IN (?)', [
      rows.map(({ sku }) => sku),
    ]);
    const products = new Map(found.map((product) => [product.sku, product]));
    const { dryRun, overwriteStock } = this.options;
    const doubtful = rows.flatMap((row) => {
      const product = products.get(row.sku);
      if (!product || row.stock === undefined || overwriteStock) return [];
      return row.stock !== product.stock || row.stockVersion !== undefined
        ? [[product.id, row] as const]
        : [];
    });
    const plans = await planStock(sql, new Map(doubtful));

    for (const row of rows) {
      const product = products.get(row.sku);
      this.checkWindow(row, product);
      if (!product) {
        this.additions.push(row);
        continue;
      }
      const stock: StockPlan | undefined =
        overwriteStock && row.stock !== undefined
          ? { kind: 'overwrite', to: row.stock }
          : plans.get(product.id);
      const update = { id: product.id, row, stock };
      const changes =
        EDITABLE.some(
          (field) => row[field] !== undefined && row[field]?.valueOf() !== product[field]?.valueOf(),
        ) ||
        (stock !== undefined && applyPlan(stock, product.stock).stock !== product.stock);
      if (changes) this.updates.push(update);
      // A real update is settled later, under the product's lock.
      if (!changes || dryRun) this.settleStock(update, product.stock);
    }
  }

  private checkColumns(): void {
    const [first] = this.additions;
    for (const field of ['name', 'price', 'stock'] as const) {
      if (!first || first[field] !== undefined) continue;
      const cause = `the header lacks this column, which new products such as ${quoted(first.sku)} need`;
      this.errors.add(this.table.headerLine, field, cause);
    }
  }

  /** Excel saves the sku 3-14 as 14-Mar. The row's stockVersion still tells which product it was exported for. */
  private async checkAlteredSkus(sql: Sql, listed: Map<string, number>): Promise<void> {
    const exported = this.additions.filter(({ stockVersion }) => stockVersion);
    for (const [rows] of inBatches(exported, BATCH)) {
      const owners = await sql.query<{ version: number; sku: string }>(
        `SELECT stock_movements.id AS version, sku FROM stock_movements
         STRAIGHT_JOIN products ON products.id = product_id WHERE stock_movements.id IN (?)`,
        [rows.map(({ stockVersion }) => stockVersion)],
      );
      const originals = new Map(owners.map(({ version, sku }) => [version, sku]));
      for (const { sku, line, stockVersion } of rows) {
        const original = originals.get(stockVersion!);
        // Beside its original, the row is a copy that was made to add a product.
        if (original === undefined || listed.has(original)) continue;
        this.errors.add(
          line,
          'sku',
          `${quoted(sku)} is new, but its stockVersion is that of ${quoted(original)}, which Excel may have altered. ` +
            'Restore the sku, or empty stockVersion to add a product',
        );
      }
    }
  }

  /** Excel opens the sku 00123 of a CSV file as the number 123, which would then be added as a second product. */
  private async checkLostZeros(sql: Sql, listed: Map<string, number>): Promise<void> {
    const numeric = this.additions.filter(({ sku }) => /^[1-9]\d*$/.test(sku));
    if (numeric.length === 0) return;
    const padded = await sql.query<{ sku: string }>("SELECT sku FROM products WHERE sku LIKE '0%'");
    const originals = new Map(
      padded.filter(({ sku }) => !listed.has(sku)).map(({ sku }) => [sku.replace(/^0+/, ''), sku]),
    );
    for (const { sku, line, stockVersion } of numeric) {
      if (!originals.has(sku)) continue;
      // Version 0 marks an exported product with no ledger line, which `checkAlteredSkus` cannot trace.
      (stockVersion === 0 ? this.errors : this.warnings).add(
        line,
        'sku',
        `${quoted(sku)} is new, but looks like ${quoted(originals.get(sku)!)} with its zeros dropped by Excel`,
      );
    }
  }
}
