import { z } from 'zod';

export const figuresSchema = z
  .object({
    views: z.int().describe('Reads of a product. Some may be lost in an outage.'),
    likes: z.int().describe('Likes, less those taken back.'),
    ordersPlaced: z.int().describe('For a product, the orders that hold it. For the shop, each order once.'),
    ordersPaid: z.int().describe('Counted like ordersPlaced. A later refund does not lower it.'),
    linesOrdered: z.int().describe('A line is one product in one order, whatever its quantity.'),
    linesPaid: z.int(),
    unitsOrdered: z.int(),
    unitsPaid: z.int(),
    unitsCancelled: z.int().describe('Includes the units of orders that expired unpaid.'),
    unitsReturned: z.int(),
    revenue: z
      .int()
      .describe('What was paid, less refunds: after discounts, without shipping, in minor units.'),
  })
  .meta({ id: 'Figures' });

export type Figures = z.output<typeof figuresSchema>;
export type Measure = keyof Figures;

export const MEASURES = figuresSchema.keyof().options;

export const NOTHING = Object.fromEntries(MEASURES.map((measure) => [measure, 0])) as Readonly<Figures>;

export function addTo(sum: Figures, change: Partial<Figures>): void {
  for (const measure of MEASURES) sum[measure] += change[measure] ?? 0;
}

export function columnOf(measure: Measure): string {
  return measure.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}
