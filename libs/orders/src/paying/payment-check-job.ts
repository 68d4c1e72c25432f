import { defineJob, type NewJob } from '@openrun/messaging';
import type { Payment } from '@openrun/payments';
import { z } from 'zod';

const payload = z.object({ paymentId: z.string(), orderId: z.string(), round: z.int() });

export type PaymentCheck = z.output<typeof payload>;

/** With the default backoff it asks for more than three days before it turns to staff. */
export const PaymentCheckJob = defineJob({
  kind: 'payment-check',
  schema: payload,
  concurrency: 200,
  maxFailures: 120,
});

/** The id is derived, so the request and the sweep cannot each add one. */
export function checkOf({ id, orderId, round }: Payment): NewJob<PaymentCheck> {
  return { id: `${id}-${round}`, payload: { paymentId: id, orderId, round } };
}
