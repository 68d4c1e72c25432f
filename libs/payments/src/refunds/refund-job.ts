import { defineJob, type NewJob } from '@openrun/messaging';
import { z } from 'zod';
import type { Refund } from './refund.entity.js';

const payload = z.object({ refundId: z.string(), orderId: z.string(), amount: z.int() });

export type RefundPayload = z.output<typeof payload>;

export const RefundJob = defineJob({ kind: 'refund', schema: payload });

export function jobOf({ id, jobId, paymentId, orderId, amount }: Refund): NewJob<RefundPayload> {
  return { id: jobId, payload: { refundId: id, orderId, amount }, serialKey: paymentId };
}
