import { Controller, Get, Param, Query, Res, type StreamableFile } from '@nestjs/common';
import { LiveStreams, Route } from '@openrun/http';
import type { FastifyReply } from 'fastify';
import { ExportStats } from './export-stats.js';
import { figuresSchema, type Figures } from './figures.js';
import { LiveStats } from './live-stats.js';
import { Reports } from './reports.js';
import {
  funnelSchema,
  pulseSchema,
  rangeQuery,
  seriesQuery,
  seriesSchema,
  summaryQuery,
  summarySchema,
  topQuery,
  topSchema,
  type Funnel,
  type Pulse,
  type RangeQuery,
  type Series,
  type SeriesQuery,
  type Summary,
  type SummaryQuery,
  type Top,
  type TopQuery,
} from './stats.schemas.js';

@Controller('v1/admin/stats')
export class StatsController {
  constructor(
    private readonly reports: Reports,
    private readonly exports: ExportStats,
    private readonly live: LiveStats,
    private readonly streams: LiveStreams,
  ) {}

  @Get('shop')
  @Route("Read the shop's lifetime figures", { returns: figuresSchema })
  shop(): Promise<Figures> {
    return this.reports.lifetime();
  }

  @Get('products/:id')
  @Route("Read a product's lifetime figures", { returns: figuresSchema })
  product(@Param('id') id: string): Promise<Figures> {
    return this.reports.lifetime(id);
  }

  @Get('summary')
  @Route('Read the figures of the shop or a product over a range', { returns: summarySchema })
  summary(@Query({ schema: summaryQuery }) query: SummaryQuery): Promise<Summary> {
    return this.reports.summary(query);
  }

  @Get('series')
  @Route('Read the figures of the shop or a product by minute, hour or day', { returns: seriesSchema })
  series(@Query({ schema: seriesQuery }) query: SeriesQuery): Promise<Series> {
    return this.reports.series(query);
  }

  @Get('top')
  @Route('List the top products by a measure over a range', { returns: topSchema })
  top(@Query({ schema: topQuery }) query: TopQuery): Promise<Top> {
    return this.reports.top(query);
  }

  @Get('funnel')
  @Route('Read how often products were viewed, ordered and paid for', { returns: funnelSchema })
  funnel(@Query({ schema: summaryQuery }) query: SummaryQuery): Promise<Funnel> {
    return this.reports.funnel(query);
  }

  @Get('series.csv')
  @Route('Download a series', { produces: 'text/csv' })
  exportSeries(@Query({ schema: seriesQuery }) query: SeriesQuery): Promise<StreamableFile> {
    return this.exports.series(query);
  }

  @Get('products.csv')
  @Route("Download every product's figures over a range", { produces: 'text/csv' })
  exportProducts(@Query({ schema: rangeQuery }) query: RangeQuery): StreamableFile {
    return this.exports.products(query);
  }

  @Get('pulse')
  @Route("Read the shop's figures for all time, today and the last minutes", { returns: pulseSchema })
  pulse(): Promise<Pulse> {
    return this.reports.pulse();
  }

  @Get('live')
  @Route('Watch the pulse: a `stats` event with a StatsPulse, at once and then whenever it changes', {
    produces: 'text/event-stream',
  })
  watch(@Res() reply: FastifyReply): void {
    this.live.watch(this.streams.open(reply));
  }
}
