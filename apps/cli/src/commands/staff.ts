import { randomBytes } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { Command } from 'commander';

interface Options {
  email: string;
  name?: string;
  passwordStdin?: boolean;
  json?: boolean;
}

// No option takes the password itself, since arguments show in `ps` and in shell history.
const createCommand = new Command('create')
  .description('Create a staff login, with a generated password unless one is piped in')
  .requiredOption('--email <email>', 'what they log in with')
  .option('--name <name>', 'their name')
  .option('--password-stdin', 'read the password from standard input')
  .option('--json', 'print JSON')
  .action(async ({ email, name, passwordStdin, json }: Options) => {
    const generated = passwordStdin ? undefined : randomBytes(15).toString('base64url');
    const password = generated ?? (await text(process.stdin)).replace(/\r?\n$/, '');
    const { withShop } = await import('../with-shop.js');

    await withShop(async (app) => {
      const { Accounts } = await import('@openrun/identity');
      const staff = await app.get(Accounts).createStaff({ email, password, name });
      if (json) return console.log(JSON.stringify({ ...staff, password: generated }));
      console.log(`Created the staff login ${staff.email}, with the id ${staff.id}.`);
      if (generated) console.log(`Its password, shown only now: ${generated}`);
    });
  });

export const staffCommand = new Command('staff').description('Manage staff logins').addCommand(createCommand);
