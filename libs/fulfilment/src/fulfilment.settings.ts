import { Settings } from '@openrun/settings';
import { z } from 'zod';

export class FulfilmentSettings extends Settings(
  z.object({
    CLAIM_WINDOW_DAYS: z.coerce
      .number('must be a number of days')
      .positive('must be above 0')
      .max(3650, 'must be at most 3650')
      .default(14)
      .describe(
        'For how many days after their delivery units can be claimed for a return or an exchange. Fractions are allowed.',
      ),
  }),
) {}
