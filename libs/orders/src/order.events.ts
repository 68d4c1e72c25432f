import { defineEvent, type EventDefinition } from '@openrun/database';
import { z } from 'zod';

const units = z.array(z.object({ productId: z.string(), quantity: z.int() }));

const common = z.object({ orderId: z.string(), customerId: z.string(), currency: z.string() });

/** All of an order's events share a topic and a key, so a consumer sees its life in order. */
export function defineOrderEvent<Data extends { orderId: string; customerId: string }>(
  type: string,
  description: string,
  schema: z.ZodType<Data>,
): EventDefinition<Data> {
  return defineEvent({ type, description, schema, topic: 'orders', key: ({ orderId }) => orderId });
}

export const OrderPlaced = defineOrderEvent(
  'order.placed',
  'A customer placed an order, which now holds its stock.',
  common.extend({ total: z.int(), items: units }),
);

export const OrderPaid = defineOrderEvent(
  'order.paid',
  'An order was paid, or needed no payment.',
  common.extend({ amount: z.int() }),
);

export const OrderCancelled = defineOrderEvent(
  'order.cancelled',
  'Some or all of an order was cancelled.',
  common.extend({
    items: units,
    whole: z.boolean().describe('Whether nothing of the order is left.'),
    refundAmount: z.int().describe('What will be refunded for it.'),
  }),
);

export const OrderExpired = defineOrderEvent(
  'order.expired',
  'An order was not paid in time, and gave back its stock and coupon.',
  common.extend({ items: units }),
);
