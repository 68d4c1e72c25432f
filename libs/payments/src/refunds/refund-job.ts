import { defineJob } from '@openrun/messaging';
import { z } from 'zod';

export const RefundJob = defineJob({
  kind: 'refund',
  schema: z.object({ refundId: z.string(), orderId: z.string(), amount: z.int() }),
});
