import { z } from 'zod';

export const figuresSchema = z.object({
  views: z.int().describe("Reads of a product's page. Some may be lost in an outage."),
  likes: z.int().describe('Likes, less those taken back.'),
  ordersPlaced: z.int().describe('For a product, the orders that hold it. For the shop, each order once.'),
  ordersPaid: z.int().describe('Counted like ordersPlaced. A later refund does not lower it.'),
  unitsOrdered: z.int(),
  unitsPaid: z.int(),
  unitsCancelled: z.int().describe('Includes the units of orders that expired unpaid.'),
  unitsReturned: z.int(),
  revenue: z
    .int()
    .describe('What was paid, less refunds: after discounts, without shipping, in minor units.'),
});

export type Figures = z.output<typeof figuresSchema>;
export type Measure = keyof Figures;

export const MEASURES = figuresSchema.keyof().options;

export const NOTHING: Readonly<Figures> = {
  views: 0,
  likes: 0,
  ordersPlaced: 0,
  ordersPaid: 0,
  unitsOrdered: 0,
  unitsPaid: 0,
  unitsCancelled: 0,
  unitsReturned: 0,
  revenue: 0,
};
