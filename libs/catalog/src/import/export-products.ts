import { Injectable } from '@nestjs/common';
import { Database } from '@openrun/database';
import { ShopSettings } from '@openrun/settings';
import { Currency, WallClock, type Cell } from '@openrun/spreadsheets';
import { BATCH } from './import-plan.js';
import type { ProductRow } from './product-file.js';

const HEADER = [
  'sku',
  'name',
  'price',
  'stock',
  'maxPerCustomer',
  'saleStartsAt',
  'saleEndsAt',
  'archived',
  'stockVersion',
];

/** The catalog in the import's own columns, oldest first. */
@Injectable()
export class ExportProducts {
  private readonly currency: Currency;
  private readonly clock: WallClock;

  constructor(
    private readonly database: Database,
    { CURRENCY, SHOP_TIME_ZONE }: ShopSettings,
  ) {
    this.currency = new Currency(CURRENCY);
    this.clock = new WallClock(SHOP_TIME_ZONE);
  }

  export(): { header: string[]; rows: AsyncIterable<Cell[]> } {
    return { header: HEADER, rows: this.rows() };
  }

  private async *rows(): AsyncGenerator<Cell[]> {
    for (let after = ''; ;) {
      // One statement reads a stock and its version, so no sale can fall between them.
      const products = await this.database.query<Required<ProductRow> & { id: string }>(
        `SELECT id, sku, name, price, stock, max_per_customer AS maxPerCustomer, sale_starts_at AS saleStartsAt,
           sale_ends_at AS saleEndsAt, archived,
           COALESCE((SELECT id FROM stock_movements FORCE INDEX (by_product) WHERE product_id = products.id
                     ORDER BY product_id DESC, id DESC LIMIT 1), 0) AS stockVersion
         FROM products WHERE id > ? ORDER BY id LIMIT ?`,
        [after, BATCH],
      );
      for (const product of products) yield this.cellsOf(product);
      if (products.length < BATCH) return;
      after = products.at(-1)!.id;
    }
  }

  private cellsOf(product: Required<ProductRow>): Cell[] {
    const { sku, name, price, stock, maxPerCustomer, saleStartsAt, saleEndsAt, archived, stockVersion } =
      product;
    const window = [saleStartsAt, saleEndsAt].map((time) => time && this.clock.showExactly(time));
    return [
      sku,
      name,
      this.currency.toMajor(price),
      stock,
      maxPerCustomer,
      ...window,
      Boolean(archived),
      stockVersion,
    ];
  }
}
