import { Injectable } from '@nestjs/common';
import { Product } from '@openrun/catalog';
import { Database } from '@openrun/database';
import { ShopSettings } from '@openrun/settings';
import { WallClock, type Cell } from '@openrun/spreadsheets';
import { z } from 'zod';
import { OrderSearch } from '../order-search.js';
import type { OrderView } from '../order-view.js';
import { staffOrderQuery } from '../orders.schemas.js';
import { itemColumns, orderColumns } from './order-columns.js';

const ORDERS_PER_READ = 250;

export const orderExportQuery = staffOrderQuery
  .omit({ limit: true, cursor: true })
  .extend({
    rows: z
      .enum(['orders', 'items'])
      .default('orders')
      .describe('A row for each order, or for each of its items.'),
  })
  .strict();
export type OrderExportQuery = z.output<typeof orderExportQuery>;

type Filters = Omit<OrderExportQuery, 'rows'>;

/** The staff list as rows, newest first. It reads a page when the last is used up, and holds no connection between. */
@Injectable()
export class ExportOrders {
  private readonly clock: WallClock;

  constructor(
    private readonly database: Database,
    private readonly search: OrderSearch,
    { SHOP_TIME_ZONE }: ShopSettings,
  ) {
    this.clock = new WallClock(SHOP_TIME_ZONE);
  }

  export({ rows, ...filters }: OrderExportQuery): { header: string[]; rows: AsyncIterable<Cell[]> } {
    return rows === 'orders'
      ? { header: Object.keys(orderColumns), rows: this.orderRows(filters) }
      : { header: Object.keys(itemColumns), rows: this.itemRows(filters) };
  }

  private async *orderRows(filters: Filters): AsyncGenerator<Cell[]> {
    const columns = Object.values(orderColumns);
    const { clock } = this;
    for await (const orders of this.pages(filters)) {
      for (const order of orders) yield columns.map((cellOf) => cellOf({ order, clock }));
    }
  }

  private async *itemRows(filters: Filters): AsyncGenerator<Cell[]> {
    const columns = Object.values(itemColumns);
    const { clock } = this;
    for await (const orders of this.pages(filters)) {
      const productIds = orders.flatMap(({ items }) => items.map(({ productId }) => productId));
      const skus = new Map((await this.database.find(Product, productIds)).map(({ id, sku }) => [id, sku]));
      for (const order of orders) {
        for (const item of order.items) {
          const source = { order, clock, item, sku: skus.get(item.productId) };
          yield columns.map((cellOf) => cellOf(source));
        }
      }
    }
  }

  private async *pages(filters: Filters): AsyncGenerator<OrderView[]> {
    for (let cursor: string[] | undefined; ;) {
      const { items, nextCursor } = await this.search.list({ ...filters, cursor, limit: ORDERS_PER_READ });
      yield items;
      if (!nextCursor) return;
      cursor = [items.at(-1)!.id];
    }
  }
}
