import { Settings, wholeNumber } from '@openrun/settings';
import { z } from 'zod';
import { secureUrl } from '../secure-url.js';

const MAKE_ONE = 'Make one with `openssl rand -hex 32`.';

export class AccessSettings extends Settings(
  z
    .object({
      JWT_SECRET: z
        .string()
        .refine(isStrong, `is too easy to guess: it needs 32 or more random characters. ${MAKE_ONE}`)
        .describe(`Signs and checks HS256 tokens. Whoever knows it can act as staff. ${MAKE_ONE}`),
      JWKS_URL: secureUrl
        .optional()
        .describe("Where the shop's own login publishes its public keys, if its tokens are not HS256."),
      JWKS_ISSUER: z
        .string()
        .optional()
        .describe('The `iss` that tokens checked through JWKS_URL must have.'),
      JWKS_AUDIENCE: z
        .string()
        .optional()
        .describe('The `aud` that tokens checked through JWKS_URL must have.'),
      ACCESS_TOKEN_MINUTES: wholeNumber(1, 1440)
        .default(15)
        .describe('How long an access token lasts, and so how long one outlives a logout.'),
      CUSTOMER_REQUESTS_PER_MINUTE: wholeNumber(1, 100_000_000)
        .default(30_000)
        .describe('Requests that one instance takes from one customer in a minute. Staff have no limit.'),
    })
    .superRefine((settings, context) => {
      // A provider's keys also sign its tokens for other applications, and often for other tenants.
      for (const name of ['JWKS_ISSUER', 'JWKS_AUDIENCE'] as const) {
        if (Boolean(settings[name]) !== Boolean(settings.JWKS_URL)) {
          const message = 'set JWKS_URL, JWKS_ISSUER and JWKS_AUDIENCE together, or none of them';
          context.addIssue({ code: 'custom', path: [name], message });
        }
      }
    }),
) {}

/** RFC 7518 asks for a key as long as the hash. Randomness cannot be checked, but a run of filler can. */
function isStrong(secret: string): boolean {
  return secret.length >= 32 && new Set(secret).size >= 8;
}
