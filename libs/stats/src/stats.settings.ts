import { Settings, wholeNumber } from '@openrun/settings';
import { z } from 'zod';

export class StatsSettings extends Settings(
  z.object({
    RANKINGS_CACHE_MS: wholeNumber(1, 86_400_000)
      .default(10_000)
      .describe('How long an instance keeps the order of the public best-seller and most-liked lists.'),
  }),
) {}
