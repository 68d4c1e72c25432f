import { Settings, wholeNumber } from '@openrun/settings';
import { z } from 'zod';
import { GATEWAY_NAMES } from './payment.entity.js';

const KEYS = {
  toss: ['TOSS_SECRET_KEY', 'TOSS_CLIENT_KEY'],
  stripe: ['STRIPE_SECRET_KEY', 'STRIPE_PUBLISHABLE_KEY', 'STRIPE_WEBHOOK_SECRET'],
  sandbox: [],
} as const;

/** The prefix catches a secret key pasted where the browser's key belongs, which would publish it. */
function key(pattern: RegExp, example: string): z.ZodOptional<z.ZodString> {
  return z.string().regex(pattern, `must look like ${example}`).optional();
}

const apiUrl = z
  .string()
  .regex(
    /^(https:\/\/[\w.-]+|http:\/\/(127\.0\.0\.1|localhost))(:\d{1,5})?$/,
    'must be https://host, with no path; plain http is for 127.0.0.1 and localhost only',
  );

export class PaymentSettings extends Settings(
  z
    .object({
      PAYMENT_GATEWAY: z
        .enum(GATEWAY_NAMES)
        .describe('Who takes new payments: `toss`, `stripe`, or `sandbox`, which moves no money.'),
      PAYMENT_TIMEOUT_MS: wholeNumber(100, 300_000)
        .optional()
        .describe(
          'How long to wait for the gateway before a job takes over. By default 60000; on the sandbox, 5000 more than its latency.',
        ),
      PAYMENT_ATTEMPTS_MAX: wholeNumber(1, 100)
        .default(10)
        .describe('How many different payment keys one order may try.'),
      REFUNDS_PER_SECOND: wholeNumber(1, 10_000)
        .optional()
        .describe(
          "How many refunds one instance starts each second, which leaves the rest of the gateway's rate limit to buyers. By default 20; on the sandbox, 2000.",
        ),
      SANDBOX_LATENCY_MS: wholeNumber(0, 120_000)
        .default(0)
        .describe('How long the sandbox gateway takes over a charge or a refund.'),
      TOSS_SECRET_KEY: key(/^(test|live)_g?sk_\w+$/, 'live_gsk_…').describe(
        'The Toss Payments secret key. Keep it set after changing gateway, for as long as its payments may be refunded.',
      ),
      TOSS_CLIENT_KEY: key(/^(test|live)_g?ck_\w+$/, 'live_gck_…').describe(
        "The Toss Payments client key, which is handed to buyers' browsers.",
      ),
      TOSS_API_URL: apiUrl
        .default('https://api.tosspayments.com')
        .describe('Where Toss Payments is reached.'),
      STRIPE_SECRET_KEY: key(/^[sr]k_\w+$/, 'sk_live_…').describe(
        'The Stripe secret or restricted key. Keep it set after changing gateway, for as long as its payments may be refunded.',
      ),
      STRIPE_PUBLISHABLE_KEY: key(/^pk_\w+$/, 'pk_live_…').describe(
        "The Stripe publishable key, which is handed to buyers' browsers.",
      ),
      STRIPE_WEBHOOK_SECRET: key(/^whsec_\S+$/, 'whsec_…').describe(
        'The signing secret of the Stripe webhook endpoint.',
      ),
      STRIPE_API_URL: apiUrl.default('https://api.stripe.com').describe('Where Stripe is reached.'),
    })
    .superRefine((settings, context) => {
      for (const gateway of GATEWAY_NAMES) {
        const missing = KEYS[gateway].filter((name) => !settings[name]);
        if (gateway !== settings.PAYMENT_GATEWAY && missing.length === KEYS[gateway].length) continue;
        const message = `is not set, and ${gateway} needs all of ${KEYS[gateway].join(', ')}`;
        for (const name of missing) context.addIssue({ code: 'custom', path: [name], message });
      }
    }),
) {
  get timeoutMs(): number {
    return this.PAYMENT_TIMEOUT_MS ?? (this.isSandbox ? this.SANDBOX_LATENCY_MS + 5000 : 60_000);
  }

  get refundsPerSecond(): number {
    return this.REFUNDS_PER_SECOND ?? (this.isSandbox ? 2000 : 20);
  }

  private get isSandbox(): boolean {
    return this.PAYMENT_GATEWAY === 'sandbox';
  }
}
