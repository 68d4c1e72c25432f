import { time } from '@openrun/http';
import { DECLINES, GATEWAY_NAMES, PAYMENT_STATUSES, REFUND_STATUSES } from '@openrun/payments';
import { z } from 'zod';

export const paymentSchema = z.strictObject({
  paymentKey: z
    .string()
    .min(1, 'must not be empty')
    .max(200, 'must be at most 200 characters')
    .regex(/^[!-~]*$/, 'must be printable ASCII, without spaces')
    .refine((key) => !/^\.+$/.test(key), 'must not be only dots')
    .describe("Toss Payments' paymentKey, the id of a Stripe PaymentIntent, or any text on the sandbox."),
});

export type PaymentBody = z.output<typeof paymentSchema>;

export const paymentSessionSchema = z.object({
  gateway: z.enum(GATEWAY_NAMES),
  orderId: z.string(),
  orderName: z.string(),
  amount: z.int(),
  currency: z.string(),
  clientKey: z.string().optional().describe("Toss Payments' client key, or Stripe's publishable key."),
  clientSecret: z.string().optional().describe("Stripe only: the PaymentIntent's client secret."),
  paymentKey: z
    .string()
    .optional()
    .describe("The key to pay with. Toss Payments' comes from its widget instead."),
});

export type PaymentSession = z.output<typeof paymentSessionSchema>;

export const staffPaymentSchema = z.object({
  id: z.string(),
  gateway: z.enum(GATEWAY_NAMES),
  paymentKey: z.string(),
  amount: z.int(),
  currency: z.string(),
  status: z.enum(PAYMENT_STATUSES),
  kept: z.boolean().describe('Whether it paid the order. Any other approved payment is refunded in full.'),
  decline: z.enum(DECLINES).nullable(),
  gatewayCode: z.string().nullable(),
  startedAt: time,
  refunds: z.array(
    z.object({
      id: z.string(),
      amount: z.int(),
      status: z.enum(REFUND_STATUSES),
      gatewayCode: z.string().nullable().describe("The gateway's code for its latest refusal."),
      jobId: z.string().describe('The job to retry or discard if the refund has failed.'),
      createdAt: time,
    }),
  ),
});

export type StaffPayment = z.output<typeof staffPaymentSchema>;
