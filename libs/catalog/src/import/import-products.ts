import { Injectable } from '@nestjs/common';
import { Database, keepCurrency, Transactions, type Transaction } from '@openrun/database';
import { ShopSettings } from '@openrun/settings';
import { Currency, inBatches, readTable, WallClock, type Layout } from '@openrun/spreadsheets';
import pLimit from 'p-limit';
import { ProductsImported } from '../catalog.events.js';
import type { NewProduct } from '../catalog.schemas.js';
import { Product } from '../product.entity.js';
import { draftProduct } from '../products.js';
import { Shelf } from '../shelf.js';
import type { MovementCause } from '../stock-movement.entity.js';
import { BATCH, EDITABLE, ImportPlan, type ProductImportOptions, type Update } from './import-plan.js';
import {
  productLayout,
  type NumberedRow,
  type ProductImportReport,
  type ProductRow,
} from './product-file.js';

const RECENT_MOVEMENTS = 20_000;

@Injectable()
export class ImportProducts {
  private readonly layout: Layout<ProductRow>;
  /** A file's rows stay in memory until its import ends. */
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
    private readonly settings: ShopSettings,
  ) {
    this.layout = productLayout(new Currency(settings.CURRENCY), new WallClock(settings.SHOP_TIME_ZONE));
  }

  /** Adds or updates a product for each row, by sku: all of them, or none. */
  import(file: Buffer, staffId: string, options: ProductImportOptions = {}): Promise<ProductImportReport> {
    return this.oneAtATime(async () => {
      const table = await readTable(file, this.layout, options);
      const plan = options.dryRun
        ? await ImportPlan.make(this.database, table, options)
        : await this.transactions.run(async (tx) => {
            // Two imports that planned from the same stock would both shift it.
            await tx.execute('INSERT INTO product_import_lock VALUES (1) ON DUPLICATE KEY UPDATE id = id');
            await keepCurrency(tx, this.settings);
            return save(
              tx,
              await ImportPlan.make(tx, table, options),
              { kind: 'import', reference: staffId },
              options,
            );
          });
      const { additions, updates, stockKept, warnings } = plan;
      return {
        dryRun: options.dryRun ?? false,
        rows: table.rows.length,
        currency: this.settings.CURRENCY,
        created: additions.length,
        updated: updates.length,
        unchanged: table.rows.length - additions.length - updates.length,
        stockKept,
        ignoredColumns: table.ignoredColumns,
        warningCount: warnings.count,
        warnings: warnings.list(),
      };
    });
  }
}

/**
 * A lock lasts until the commit, so the work goes from what no buyer waits for to what most do: new products,
 * quiet ones, and last those that are selling. That departs from id order. A cart that closes a cycle is the
 * smaller transaction, so it is the one that MySQL rolls back and `Transactions` runs again.
 */
async function save(
  tx: Transaction,
  plan: ImportPlan,
  cause: MovementCause,
  { onProgress }: ProductImportOptions,
): Promise<ImportPlan> {
  const { additions, updates } = plan;
  const selling = await recentlySold(tx);
  let saved = 0;
  const advance = ({ length }: unknown[]): void =>
    onProgress?.('saving', (saved += length) / (additions.length + updates.length));

  for (const [rows] of inBatches(additions, BATCH)) {
    await add(tx, rows, cause);
    advance(rows);
  }
  updates.sort((a, b) => (a.id < b.id ? -1 : 1));
  for (const isSelling of [false, true]) {
    for (const [batch] of inBatches(
      updates.filter(({ id }) => selling.has(id) === isSelling),
      BATCH,
    )) {
      await update(tx, plan, batch, cause);
      advance(batch);
    }
  }
  plan.errors.refuseIfAny();
  tx.publish(ProductsImported, { created: additions.length, updated: updates.length });
  return plan;
}

async function recentlySold(tx: Transaction): Promise<Set<string>> {
  const rows = await tx.query<{ id: string }>(
    `SELECT DISTINCT product_id AS id
     FROM (SELECT product_id, kind FROM stock_movements ORDER BY id DESC LIMIT ?) AS latest WHERE kind = 'order'`,
    [RECENT_MOVEMENTS],
  );
  return new Set(rows.map(({ id }) => id));
}

async function add(tx: Transaction, rows: NumberedRow[], cause: MovementCause): Promise<void> {
  const products = rows.map((row) => ({
    ...draftProduct(row as NewProduct),
    archived: row.archived ?? false,
  }));
  const shelf = new Shelf(tx, new Map(products.map((product) => [product.id, product])));
  products.forEach(({ id }, index) => shelf.move(id, rows[index]!.stock!, cause));
  await tx.insert(Product, products);
  await shelf.saveLedger();
}

async function update(
  tx: Transaction,
  plan: ImportPlan,
  updates: Update[],
  cause: MovementCause,
): Promise<void> {
  const shelf = await Shelf.lock(
    tx,
    updates.map(({ id }) => id),
  );
  for (const change of updates) {
    const { id, row } = change;
    const product = shelf.products.get(id)!;
    plan.checkWindow(row, product);
    if ((row.name ?? product.name) !== product.name) product.namedAt = new Date();
    for (const field of EDITABLE)
      if (row[field] !== undefined) Object.assign(product, { [field]: row[field] });
    shelf.move(id, plan.settleStock(change, product.stock) - product.stock, cause);
  }
  await tx.upsert(Product, [...shelf.products.values()], [...EDITABLE, 'stock', 'namedAt']);
  await shelf.saveLedger();
}
