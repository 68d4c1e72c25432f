import { Injectable } from '@nestjs/common';
import { Product } from '@openrun/catalog';
import { Database } from '@openrun/database';
import { notFound } from '@openrun/http';
import { Calendar } from './calendar.js';
import { addTo, NOTHING, type Figures } from './figures.js';
import { lastBuckets, lastDays, LIFETIME } from './period.js';
import { periodAskedFor, pointsAskedFor, toCounted } from './ranges.js';
import { SHOP } from './stats.entities.js';
import type {
  Funnel,
  Pulse,
  Series,
  SeriesQuery,
  Summary,
  SummaryQuery,
  Top,
  TopQuery,
} from './stats.schemas.js';
import { byMeasure, StatsStore } from './stats.store.js';

@Injectable()
export class Reports {
  constructor(
    private readonly store: StatsStore,
    private readonly calendar: Calendar,
    private readonly database: Database,
  ) {}

  async lifetime(productId?: string): Promise<Figures> {
    return this.store.figuresOf(await this.subjectOf(productId), LIFETIME);
  }

  async summary(query: SummaryQuery): Promise<Summary> {
    const period = periodAskedFor(this.calendar, query);
    const figures = await this.store.figuresOf(await this.subjectOf(query.productId), period);
    return { ...toCounted(period), ...figures };
  }

  /** A view is of one product, so the later stages count lines, which are too, and not orders or units. */
  async funnel(query: SummaryQuery): Promise<Funnel> {
    const { from, to, views: viewed, linesOrdered: ordered, linesPaid: paid } = await this.summary(query);
    const orderedPerView = viewed > 0 ? ordered / viewed : null;
    const paidPerOrdered = ordered > 0 ? paid / ordered : null;
    return { from, to, viewed, ordered, paid, orderedPerView, paidPerOrdered };
  }

  async series(query: SeriesQuery): Promise<Series> {
    const { interval, productId } = query;
    const buckets = pointsAskedFor(this.calendar, query);
    const span = { start: buckets[0]!.start, end: buckets.at(-1)!.end };
    const rows = await this.store.timeline(await this.subjectOf(productId), {
      span,
      runs: [{ grain: interval, ...span }],
    });

    const points = new Map(
      buckets.map(({ start }) => [start, { start: new Date(start).toISOString(), ...NOTHING }]),
    );
    for (const { start, ...figures } of rows)
      addTo(points.get(this.calendar.bucketOf(interval, start.getTime()).start)!, figures);
    return {
      interval,
      timeZone: this.calendar.timeZone,
      from: new Date(span.start).toISOString(),
      to: new Date(span.end).toISOString(),
      points: [...points.values()],
    };
  }

  async top({ measure, limit, ...range }: TopQuery): Promise<Top> {
    const period = periodAskedFor(this.calendar, range);
    const leaders = await this.store.leaders(byMeasure(measure), period, { limit, withArchived: true });
    const ids = leaders.map(({ productId }) => productId);
    const figures = await this.store.figuresOfEach(ids, period);
    const items = (await this.database.find(Product, ids))
      .map(({ id, sku, name, archived }) => ({ productId: id, sku, name, archived, ...figures.get(id)! }))
      .sort((a, b) => b[measure] - a[measure]);
    return { ...toCounted(period), measure, items, nextCursor: null };
  }

  async pulse(): Promise<Pulse> {
    const now = Date.now();
    const { start } = lastBuckets(this.calendar, 'minute', 5, now);
    return {
      lifetime: await this.lifetime(),
      today: await this.store.figuresOf(SHOP, lastDays(this.calendar, 1, now)),
      minutes: (await this.series({ interval: 'minute', from: new Date(start), to: new Date(now + 1) }))
        .points,
    };
  }

  private async subjectOf(productId: string | undefined): Promise<string> {
    if (productId === undefined) return SHOP;
    if ((await this.database.find(Product, [productId])).length === 0) throw notFound('product');
    return productId;
  }
}
