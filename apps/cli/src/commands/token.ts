import type { CallerRole } from '@openrun/http';
import { Command, Option } from 'commander';
import { wholeNumberOption } from '../whole-number-option.js';

/** A year. Nothing but a new JWT_SECRET takes a token back. */
const MAX_TTL_SECONDS = 365 * 86_400;

interface Options {
  sub: string;
  role: CallerRole;
  ttl: number;
  json?: boolean;
}

export const tokenCommand = new Command('token')
  .description('Print an access token, for scripts and for trying the API')
  .requiredOption('--sub <id>', 'whose token it is; they need no account')
  .addOption(new Option('--role <role>', 'what it may do').choices(['customer', 'staff']).default('customer'))
  .option('--ttl <seconds>', 'how long it lasts', wholeNumberOption(1, MAX_TTL_SECONDS), 3600)
  .option('--json', 'print JSON')
  .action(async ({ sub, role, ttl, json }: Options) => {
    // Other commands get by on a made-up secret, but no server would accept a token signed with one.
    if (process.env.DATABASE_URL && !process.env.JWT_SECRET)
      throw new Error('Set JWT_SECRET to the secret that the server runs with.');
    const { withShop } = await import('../with-shop.js');

    await withShop(async (app) => {
      const { Tokens } = await import('@openrun/identity');
      const accessToken = app.get(Tokens).issue({ sub, role }, ttl);
      console.log(json ? JSON.stringify({ accessToken, expiresIn: ttl, tokenType: 'Bearer' }) : accessToken);
    });
  });
