import { id, money, pageOf, time, timeInput } from '@openrun/http';
import { z } from 'zod';
import { INTERVALS } from './calendar.js';
import { figuresSchema, MEASURES } from './figures.js';

const limit = z.coerce.number().int().min(1).max(100).default(10);
const productId = id.optional().describe('Without it, the whole shop.');

export const rangeQuery = z.object({
  from: timeInput.optional().describe('Included. Without it, from the beginning.'),
  to: timeInput.optional().describe('Excluded. Without it, until now.'),
});
export type RangeQuery = z.output<typeof rangeQuery>;

export const summaryQuery = rangeQuery.extend({ productId });
export type SummaryQuery = z.output<typeof summaryQuery>;

export const seriesQuery = summaryQuery.extend({
  interval: z.enum(INTERVALS).default('hour'),
  from: timeInput.optional().describe('Included. Without it, the last 60 minutes, 24 hours or 30 days.'),
});
export type SeriesQuery = z.output<typeof seriesQuery>;

export const topQuery = rangeQuery.extend({ measure: z.enum(MEASURES).default('revenue'), limit });
export type TopQuery = z.output<typeof topQuery>;

export const mostLikedQuery = z.object({ limit });

export const bestSellersQuery = z.object({
  period: z
    .enum(['day', 'week', 'month', 'all'])
    .default('week')
    .describe("Today, or the last 7 or 30 of the shop's days with today, or all time."),
  limit,
});
export type BestSellersQuery = z.output<typeof bestSellersQuery>;

const counted = z.object({
  from: time
    .nullable()
    .describe('With `to`, the range that was counted, widened to whole buckets. Null for all time.'),
  to: time.nullable(),
});
export type Counted = z.output<typeof counted>;

export const summarySchema = counted.extend(figuresSchema.shape).meta({ id: 'StatsSummary' });
export type Summary = z.output<typeof summarySchema>;

const pointSchema = z.object({ start: time, ...figuresSchema.shape }).meta({ id: 'StatsPoint' });

export const seriesSchema = z
  .object({
    interval: z.enum(INTERVALS),
    timeZone: z.string(),
    from: time,
    to: time,
    points: z.array(pointSchema).describe('Oldest first, with zeros where nothing happened.'),
  })
  .meta({ id: 'StatsSeries' });
export type Series = z.output<typeof seriesSchema>;

export const topSchema = counted
  .extend({
    measure: z.enum(MEASURES),
    items: z.array(
      z.object({
        productId: z.string(),
        sku: z.string(),
        name: z.string(),
        archived: z.boolean(),
        ...figuresSchema.shape,
      }),
    ),
    nextCursor: z.string().nullable(),
  })
  .meta({ id: 'TopProducts' });
export type Top = z.output<typeof topSchema>;

export const funnelSchema = counted
  .extend({
    viewed: z.int().describe('Times that a product was read.'),
    ordered: z.int().describe('Times that a product was put in an order, whatever the quantity.'),
    paid: z.int().describe('Times that a product in an order was paid for.'),
    orderedPerView: z
      .number()
      .nullable()
      .describe('Null without views. Above 1 if people order without reading.'),
    paidPerOrdered: z.number().nullable().describe('Null without orders.'),
  })
  .meta({ id: 'Funnel' });
export type Funnel = z.output<typeof funnelSchema>;

export const pulseSchema = z
  .object({
    lifetime: figuresSchema,
    today: figuresSchema,
    minutes: z.array(pointSchema).describe('The last five, ending with the current one.'),
  })
  .meta({ id: 'StatsPulse' });
export type Pulse = z.output<typeof pulseSchema>;

const rankedSchema = z.object({ rank: z.int(), productId: z.string(), name: z.string(), price: money });

export const bestSellersSchema = pageOf(rankedSchema).meta({ id: 'BestSellers' });
export type BestSellers = z.output<typeof bestSellersSchema>;

export const mostLikedSchema = pageOf(rankedSchema.extend({ likes: z.int() })).meta({ id: 'MostLiked' });
export type MostLiked = z.output<typeof mostLikedSchema>;
