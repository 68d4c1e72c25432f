import { time } from '@openrun/http';
import { z } from 'zod';
import { amountDue } from './money.js';
import { ORDER_STATUSES, type OrderWithLines } from './order.entities.js';
import { addressSchema, quoteSchema } from './orders.schemas.js';

const refundSchema = z.object({
  id: z.string(),
  amount: z.int(),
  status: z.enum(['pending', 'succeeded', 'failed']),
});

export const orderSchema = quoteSchema
  .extend({
    id: z.string(),
    customerId: z.string(),
    status: z.enum(ORDER_STATUSES),
    items: z.array(
      quoteSchema.shape.items.element.extend({
        cancelledQuantity: z.int(),
        shippedQuantity: z.int(),
        deliveredQuantity: z.int(),
        returnedQuantity: z.int(),
      }),
    ),
    amountDue: z
      .int()
      .describe('What is left to pay: the total less any cancelled units, and 0 once paid or ended.'),
    refundedTotal: z.int().describe('The refunds that the gateway has confirmed.'),
    refunds: z.array(refundSchema),
    couponId: z.string().nullable(),
    shippingAddress: addressSchema.nullable(),
    createdAt: time,
    expiresAt: time.nullable().describe('While unpaid, when the order will expire.'),
    paidAt: time.nullable(),
  })
  .meta({ id: 'Order' });

export type OrderView = z.output<typeof orderSchema>;

export function toOrderView(order: OrderWithLines, refunds: z.output<typeof refundSchema>[]): OrderView {
  return {
    id: order.id,
    customerId: order.customerId,
    status: order.status,
    items: order.lines.map((line) => ({
      productId: line.productId,
      name: line.name,
      unitPrice: line.unitPrice,
      quantity: line.quantity,
      discount: line.discount,
      cancelledQuantity: line.cancelledQuantity,
      shippedQuantity: line.shippedQuantity,
      deliveredQuantity: line.deliveredQuantity,
      returnedQuantity: line.returnedQuantity,
    })),
    currency: order.currency,
    subtotal: order.subtotal,
    discount: order.discount,
    shippingFee: order.shippingFee,
    total: order.total,
    amountDue: order.paidAt ? 0 : amountDue(order),
    refundedTotal: refunds.reduce(
      (sum, { status, amount }) => (status === 'succeeded' ? sum + amount : sum),
      0,
    ),
    refunds: refunds.map(({ id, amount, status }) => ({ id, amount, status })),
    couponId: order.couponId,
    shippingAddress: order.shippingAddress,
    createdAt: order.createdAt.toISOString(),
    expiresAt: order.expiresAt?.toISOString() ?? null,
    paidAt: order.paidAt?.toISOString() ?? null,
  };
}
