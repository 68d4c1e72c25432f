import { list, Settings, wholeNumber } from '@openrun/settings';
import { z } from 'zod';

export class HttpSettings extends Settings(
  z.object({
    HOST: z.string().default('127.0.0.1').describe('The address to listen on. In a container, use 0.0.0.0.'),
    PORT: wholeNumber(0, 65_535).default(3000).describe('The port to listen on. 0 takes a free one.'),
    TRUSTED_PROXIES: list(
      z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], 'must be addresses or CIDR ranges'),
    )
      .optional()
      .describe(
        'Addresses or CIDR ranges whose X-Forwarded-For is believed, separated by commas. None by default.',
      ),
    CORS_ORIGINS: list(
      z
        .string()
        .refine(
          (origin) => URL.parse(origin)?.origin === origin,
          'must be origins such as https://shop.example',
        ),
    )
      .optional()
      .describe('Origins whose pages may call the API from a browser, separated by commas. None by default.'),
    LIVE_STREAMS_MAX: wholeNumber(1, 1_000_000)
      .default(10_000)
      .describe('Server-sent event streams open at once on one instance.'),
  }),
) {}
