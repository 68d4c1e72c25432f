import { Settings, wholeNumber } from '@openrun/settings';
import { getCountries } from 'libphonenumber-js';
import { z } from 'zod';
import { LOCALES } from './accounts/account.entity.js';
import { secureUrl } from './secure-url.js';

export class IdentitySettings extends Settings(
  z.object({
    PHONE_REGION: z
      .enum(getCountries(), 'must be a two-letter country code in capitals, such as KR')
      .default('KR')
      .describe('The country of phone numbers that are typed without a country code.'),
    DEFAULT_LOCALE: z
      .enum(LOCALES)
      .default('ko')
      .describe(`The language of a customer who has chosen none: ${LOCALES.join(' or ')}.`),
    REFRESH_TOKEN_DAYS: wholeNumber(1, 365).default(30).describe('How long an unused login lasts.'),
    LOGIN_ATTEMPTS_MAX: wholeNumber(1, 1000)
      .default(10)
      .describe(
        'Wrong passwords for one email from one address in 15 minutes. All addresses together get ten times as many.',
      ),
    AUTH_REQUESTS_PER_MINUTE: wholeNumber(1, 100_000_000)
      .default(1200)
      .describe(
        'Sign-ups, logins and password resets that one instance takes from one address in a minute. Behind a proxy, set TRUSTED_PROXIES.',
      ),
    PASSWORD_RESET_URL: secureUrl
      .optional()
      .describe(
        "The storefront's page for choosing a new password. The mail links to it with `#token=…`; without it, the mail gives the token alone.",
      ),
  }),
) {}
