import { list, Settings, wholeNumber } from '@openrun/settings';
import { z } from 'zod';

export class WebhooksSettings extends Settings(
  z.object({
    WEBHOOK_ALLOWED_NETWORKS: list(
      z.union([z.cidrv4(), z.cidrv6()], 'must be CIDR ranges such as 10.1.0.0/16 or 127.0.0.1/32'),
    )
      .default([])
      .describe(
        'CIDR ranges, separated by commas, that webhooks may reach although they are not public, and over plain http. None by default.',
      ),
    WEBHOOK_TIMEOUT_MS: wholeNumber(100, 60_000)
      .default(15_000)
      .describe('How long an endpoint has to answer a delivery.'),
    WEBHOOK_MAX_ATTEMPTS: wholeNumber(1, 200)
      .default(40)
      .describe('Attempts before a delivery is given up. With the default backoff, 40 span about 22 hours.'),
    WEBHOOK_RETENTION_DAYS: wholeNumber(1, 3650)
      .default(30)
      .describe('How long a finished delivery stays in the log, where it can be replayed.'),
  }),
) {}
