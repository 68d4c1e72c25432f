import { Injectable, type StreamableFile } from '@nestjs/common';
import { Product } from '@openrun/catalog';
import { Database, runAs } from '@openrun/database';
import { ShopSettings } from '@openrun/settings';
import { csvDownload, Currency, type Cell } from '@openrun/spreadsheets';
import { Calendar } from './calendar.js';
import { MEASURES, type Figures } from './figures.js';
import type { Period } from './period.js';
import { periodAskedFor } from './ranges.js';
import { Reports } from './reports.js';
import type { RangeQuery, SeriesQuery } from './stats.schemas.js';
import { StatsStore } from './stats.store.js';

const PRODUCTS_PER_READ = 500;

const FIGURE_HEADERS = [...MEASURES, 'currency'];

@Injectable()
export class ExportStats {
  private readonly currency: Currency;

  constructor(
    private readonly reports: Reports,
    private readonly store: StatsStore,
    private readonly calendar: Calendar,
    private readonly database: Database,
    { CURRENCY }: ShopSettings,
  ) {
    this.currency = new Currency(CURRENCY);
  }

  async series(query: SeriesQuery): Promise<StreamableFile> {
    const { points } = await this.reports.series(query);
    return csvDownload(
      `stats-by-${query.interval}.csv`,
      ['start', 'localStart', ...FIGURE_HEADERS],
      points.map((point) => [
        point.start,
        this.calendar.wallClock(Date.parse(point.start)),
        ...this.cellsOf(point),
      ]),
    );
  }

  products(range: RangeQuery): StreamableFile {
    const rows = this.productRows(periodAskedFor(this.calendar, range));
    return csvDownload('stats-by-product.csv', ['productId', 'sku', 'name', ...FIGURE_HEADERS], rows);
  }

  /** A page at a time, so that a slow download holds neither a connection nor the whole catalog. */
  private async *productRows(period: Period): AsyncGenerator<Cell[]> {
    for (let after = ''; ;) {
      const products = await runAs('maintenance', () =>
        this.database.select(Product, 'WHERE id > ? ORDER BY id LIMIT ?', [after, PRODUCTS_PER_READ]),
      );
      const ids = products.map(({ id }) => id);
      const figures = await runAs('maintenance', () => this.store.figuresOfEach(ids, period));
      for (const { id, sku, name } of products) yield [id, sku, name, ...this.cellsOf(figures.get(id)!)];
      if (ids.length < PRODUCTS_PER_READ) return;
      after = ids.at(-1)!;
    }
  }

  private cellsOf(figures: Figures): Cell[] {
    const shown = { ...figures, revenue: this.currency.toMajor(figures.revenue) };
    return [...MEASURES.map((measure) => shown[measure]), this.currency.code];
  }
}
