import { isIP } from 'node:net';
import { Settings, wholeNumber } from '@openrun/settings';
import { z } from 'zod';

export class DatabaseSettings extends Settings(
  z
    .object({
      DATABASE_URL: z
        .string()
        .regex(/^(mysql|mariadb):\/\/[^/]+\/[^/?]+$/, {
          error:
            'must look like mysql://user:password@host:3306/database, with no query (for TLS, set DATABASE_TLS)',
          abort: true,
        })
        .refine(
          (url) => URL.canParse(url),
          'is not a valid URL; percent-encode special characters in the password',
        )
        .describe('The MySQL or MariaDB database, as mysql://user:password@host:3306/database.'),
      DATABASE_TLS: z
        .enum(['off', 'verify'])
        .default('off')
        .describe(
          "`verify` encrypts the connection and checks the server's certificate and name. With `off`, whoever controls the network can read the data and obtain the password.",
        ),
      DATABASE_CA_FILE: z
        .string()
        .optional()
        .describe(
          "A PEM file with the authority that signed the server's certificate, if it is not a public one.",
        ),
      API_POOL_SIZE: wholeNumber(1, 500).default(10).describe('Connections for HTTP requests.'),
      RELAY_POOL_SIZE: wholeNumber(1, 500).default(3).describe('Connections for the relay.'),
      CONSUMERS_POOL_SIZE: wholeNumber(1, 500).default(6).describe('Connections for event consumers.'),
      JOBS_POOL_SIZE: wholeNumber(1, 500).default(4).describe('Connections for jobs and scheduled work.'),
      DATABASE_WAIT_MS: wholeNumber(50, 60_000)
        .default(3000)
        .describe(
          'How long work may wait for a connection or for its turn in a group commit before it gives up with a 503.',
        ),
      GROUP_COMMIT_MAX: wholeNumber(1, 2000)
        .default(500)
        .describe('The most commands that share one transaction. 1 gives each its own.'),
      QUEUE_LIMIT: wholeNumber(1, 100_000)
        .default(2000)
        .describe(
          'The most work that may wait for one pool or one group commit. Past it the answer is an immediate 503.',
        ),
    })
    .refine((settings) => !settings.DATABASE_CA_FILE || settings.DATABASE_TLS === 'verify', {
      path: ['DATABASE_CA_FILE'],
      error: 'needs DATABASE_TLS=verify',
    })
    // Given an address, mysql2 checks the certificate against the name "localhost" instead.
    .refine((settings) => settings.DATABASE_TLS === 'off' || !namesAnAddress(settings.DATABASE_URL), {
      path: ['DATABASE_URL'],
      error:
        "with DATABASE_TLS=verify, must have the host name on the server's certificate, not an IP address",
    }),
) {}

function namesAnAddress(url: string): boolean {
  return URL.canParse(url) && isIP(new URL(url).hostname.replace(/[[\]]/g, '')) !== 0;
}
