import { LOCALES, secureUrl } from '@openrun/identity';
import { flag, list, Settings } from '@openrun/settings';
import { z } from 'zod';
import { NOTICE_TYPES } from '../kinds/kinds.js';

const NEEDED = ['SOLAPI_API_KEY', 'SOLAPI_API_SECRET', 'SOLAPI_PF_ID', 'SOLAPI_TEMPLATES'] as const;

const template = z
  .string()
  .regex(
    new RegExp(`^(${NOTICE_TYPES.join('|')})\\.(${LOCALES.join('|')})=\\w+$`),
    `each entry must look like order_paid.ko=KA01TP…, with ${LOCALES.join(' or ')} and one of ${NOTICE_TYPES.join(', ')}`,
  )
  .transform((entry) => entry.split('=') as [string, string]);

export class SolapiSettings extends Settings(
  z
    .object({
      SOLAPI_API_KEY: z
        .string()
        .regex(/^\w+$/, 'may hold only letters and digits')
        .optional()
        .describe('The Solapi API key. Without it, no Alimtalk message is sent.'),
      SOLAPI_API_SECRET: z.string().optional().describe("The API key's secret."),
      SOLAPI_PF_ID: z.string().optional().describe("Solapi's id for the shop's Kakao channel, as KA01PF…."),
      SOLAPI_TEMPLATES: list(template)
        .optional()
        .describe(
          'The templates that Kakao approved, as `order_paid.ko=KA01TP…`, separated by commas. Only these types go by Alimtalk.',
        ),
      SOLAPI_SMS_FALLBACK: flag()
        .default(true)
        .describe('Whether Solapi sends a text message when Kakao cannot deliver.'),
      SOLAPI_SENDER: z
        .string()
        .transform((typed) => typed.replace(/[\s-]/g, ''))
        .pipe(z.string().regex(/^\d{8,12}$/, 'must be a Korean number, such as 02-123-4567 or 1588-1234'))
        .optional()
        .describe(
          'The number that text messages come from, as registered with Solapi. Needed for the fallback.',
        ),
      SOLAPI_API_URL: secureUrl.default('https://api.solapi.com').describe('Where Solapi is reached.'),
    })
    .superRefine((settings, context) => {
      if (!NEEDED.some((name) => settings[name])) return;
      const refuse = (name: string, message: string): void =>
        context.addIssue({ code: 'custom', path: [name], message });
      for (const name of NEEDED)
        if (!settings[name]) refuse(name, `is not set, and Alimtalk needs all of ${NEEDED.join(', ')}`);
      if (settings.SOLAPI_SMS_FALLBACK && !settings.SOLAPI_SENDER)
        refuse('SOLAPI_SENDER', 'is needed for the SMS fallback; set it, or set SOLAPI_SMS_FALLBACK=false');
    }),
) {}
