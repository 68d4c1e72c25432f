import { Settings, wholeNumber } from '@openrun/settings';
import { z } from 'zod';

export class OrderSettings extends Settings(
  z.object({
    ORDER_HOLD_MINUTES: z.coerce
      .number('must be a number of minutes')
      .positive('must be above 0')
      .max(43_200, 'must be at most 43200, which is 30 days')
      .default(15)
      .describe('How long an unpaid order holds its stock and coupon. Fractions are allowed.'),
    OPEN_ORDERS_MAX: wholeNumber(1, 100_000)
      .default(20)
      .describe('The most unpaid orders that one customer may have at once.'),
    SHIPPING_FEE: wholeNumber(0, 10_000_000_000)
      .default(0)
      .describe('The flat fee for an order, in minor units.'),
    FREE_SHIPPING_FROM: wholeNumber(0, 10_000_000_000)
      .optional()
      .describe('The subtotal, before any coupon, from which shipping is free.'),
  }),
) {}
