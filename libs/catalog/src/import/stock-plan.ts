import type { Sql } from '@openrun/database';
import type { NumberedRow } from './product-file.js';

/** How a file's figure changes a stock. It is planned without a lock, so it must hold whatever sells meanwhile. */
export type StockPlan =
  | { kind: 'overwrite'; to: number }
  /** The figure has a known age, so the sales since then still count. */
  | { kind: 'shift'; by: number }
  /** Nothing but files has ever moved the stock, which was `from`. */
  | { kind: 'replace'; from: number; to: number }
  | { kind: 'keep'; wanted: number };

interface History {
  id: string;
  stock: number;
  /** Whether the row's stockVersion is a line of this product's ledger, and not one from another shop. */
  isDated: number | null;
  hasMoved: number | null;
  movedSince: number | null;
  /** Like `movedSince`, but with what files changed too. */
  changedSince: number | null;
}

const NOT_BY_FILE = "kind NOT IN ('initial', 'import')";

/** Plans for existing products, from one statement so that each stock and its ledger agree. */
export async function planStock(sql: Sql, rows: Map<string, NumberedRow>): Promise<Map<string, StockPlan>> {
  if (rows.size === 0) return new Map();
  // A product's lines are written under its lock, so their ids are in commit order.
  const histories = await sql.query<History>(
    `SELECT products.id, stock,
       version = 0 OR products.id = (SELECT product_id FROM stock_movements WHERE id = version) AS isDated,
       (SELECT 1 FROM stock_movements FORCE INDEX (by_product)
        WHERE product_id = products.id AND ${NOT_BY_FILE} LIMIT 1) AS hasMoved,
       IF(version < 0, NULL, (SELECT SUM(delta) FROM stock_movements FORCE INDEX (by_product)
        WHERE product_id = products.id AND id > version AND ${NOT_BY_FILE})) AS movedSince,
       IF(version < 0, NULL, (SELECT SUM(delta) FROM stock_movements FORCE INDEX (by_product)
        WHERE product_id = products.id AND id > version)) AS changedSince
     FROM (SELECT id, stock, CAST(ELT(FIELD(id, ?), ?) AS SIGNED) AS version
           FROM products FORCE INDEX (PRIMARY) WHERE id IN (?) LIMIT ?) AS products`,
    [
      [...rows.keys()],
      [...rows.values()].map(({ stockVersion }) => stockVersion ?? -1),
      [...rows.keys()],
      rows.size,
    ],
  );
  return new Map(histories.map((history) => [history.id, planFor(history, rows.get(history.id)!.stock!)]));
}

function planFor({ stock, isDated, hasMoved, movedSince, changedSince }: History, figure: number): StockPlan {
  // The cell is as it was exported, so it asks for nothing, and must not undo a later file's count.
  if (isDated && figure === stock - (changedSince ?? 0)) return { kind: 'shift', by: 0 };
  // Files are left out of this sum, so that an edited figure applies once however often it is imported.
  if (isDated) return { kind: 'shift', by: figure + (movedSince ?? 0) - stock };
  return hasMoved ? { kind: 'keep', wanted: figure } : { kind: 'replace', from: stock, to: figure };
}

/** The stock that the plan leaves, given what there is now, and why if that is not what the file asked for. */
export function applyPlan(plan: StockPlan, stock: number): { stock: number; kept?: number; short?: number } {
  switch (plan.kind) {
    case 'overwrite':
      return { stock: plan.to };
    case 'shift':
      return stock + plan.by < 0 ? { stock: 0, short: -(stock + plan.by) } : { stock: stock + plan.by };
    case 'replace':
      return stock === plan.from ? { stock: plan.to } : applyPlan({ kind: 'keep', wanted: plan.to }, stock);
    case 'keep':
      return stock === plan.wanted ? { stock } : { stock, kept: plan.wanted };
  }
}
