import { flag, Settings } from '@openrun/settings';
import { z } from 'zod';

export class MailSettings extends Settings(
  z
    .object({
      SMTP_URL: z
        .url({ protocol: /^smtps?$/, hostname: /./, error: 'must look like smtp://user:password@host:587' })
        .optional()
        .describe(
          'The mail server, as smtp://user:password@host:587 or smtps://…:465. Without it, no mail is sent.',
        ),
      SMTP_REQUIRE_TLS: flag()
        .default(true)
        .describe('Whether to refuse a mail server that offers no TLS. One on localhost never needs it.'),
      MAIL_FROM: z
        .string()
        .regex(
          /^([^<>\r\n]*<[^\s<>@]+@[^\s<>@]+>|[^\s<>@]+@[^\s<>@]+)$/,
          'must look like Shop <help@shop.example>',
        )
        .optional()
        .describe('The sender of every mail, as `Shop <help@shop.example>`. Needed with SMTP_URL.'),
    })
    .refine(({ SMTP_URL, MAIL_FROM }) => !SMTP_URL || MAIL_FROM, {
      path: ['MAIL_FROM'],
      error: 'is needed with SMTP_URL',
    }),
) {}
