import { defineEvent } from '@openrun/database';
import { id } from '@openrun/http';
import { z } from 'zod';

const refund = z.object({
  refundId: id,
  orderId: id,
  customerId: z.string(),
  amount: z.int(),
  currency: z.string(),
});

export const RefundSucceeded = defineEvent({
  type: 'refund.succeeded',
  description: 'The gateway confirmed a refund.',
  topic: 'orders',
  schema: refund,
  key: ({ orderId }) => orderId,
});

export const RefundFailed = defineEvent({
  type: 'refund.failed',
  description:
    'The gateway refused a refund, or took back one that it had confirmed. It waits for staff as a dead letter.',
  topic: 'orders',
  schema: refund,
  key: ({ orderId }) => orderId,
});
