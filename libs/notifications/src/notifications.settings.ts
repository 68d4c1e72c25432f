import { Settings, wholeNumber } from '@openrun/settings';
import { z } from 'zod';

export class NotificationSettings extends Settings(
  z.object({
    NOTICE_RETENTION_DAYS: wholeNumber(30, 3650)
      .default(180)
      .describe("How long a notice stays in the customer's inbox and in the history."),
    NOTICE_ATTEMPTS_MAX: wholeNumber(1, 100)
      .default(20)
      .describe(
        'Attempts at an email or an Alimtalk message before it is a dead letter. 20 span about seven hours.',
      ),
    NOTICE_EMAILS_AT_ONCE: wholeNumber(1, 200)
      .default(8)
      .describe('How many emails one instance has under way at once, those of bulk notices apart.'),
    BULK_EMAILS_PER_SECOND: wholeNumber(1, 10_000)
      .default(10)
      .describe(
        "How many emails of bulk notices one instance sends each second. Leave some of the mail server's limit to order notices.",
      ),
    BULK_ALIMTALKS_PER_SECOND: wholeNumber(1, 5000)
      .default(4000)
      .describe(
        'How many Alimtalk messages of bulk notices one instance hands to Solapi each second, up to 500 in a request.',
      ),
  }),
) {}
