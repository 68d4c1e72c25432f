import { z } from 'zod';
import { Settings } from './settings.js';

export class ShopSettings extends Settings(
  z.object({
    CURRENCY: z
      .string()
      .toUpperCase()
      .refine(
        (code) => Intl.supportedValuesOf('currency').includes(code),
        'must be an ISO 4217 code, such as KRW',
      )
      .default('KRW')
      .describe(
        'The one currency of the shop. Every amount is an integer of its minor unit. The database keeps the first that it is given, or the default once a server starts or products are imported without one. It then refuses another.',
      ),
    SHOP_TIME_ZONE: z
      .string()
      .refine(isTimeZone, 'must be an IANA time zone, such as Asia/Seoul')
      .default('Asia/Seoul')
      .describe(
        "The zone in which the shop's days begin and end. If unset, the one that the database has from an earlier start.",
      ),
  }),
) {}

function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
}
