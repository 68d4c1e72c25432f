import { Injectable } from '@nestjs/common';
import { Database, databaseTime, Transactions, type Sql } from '@openrun/database';
import { Problem } from '@openrun/http';
import { defineJob, JobRunner, Jobs } from '@openrun/messaging';
import { z } from 'zod';
import { Account } from '../accounts/account.entity.js';
import { findByLogin } from '../accounts/accounts.store.js';
import { IdentitySettings } from '../identity.settings.js';
import { Mailer } from '../mail/mailer.js';
import type { Reset } from './login.schemas.js';
import { PasswordHasher } from './password-hasher.js';
import { Passwords } from './passwords.js';
import { RESET_MINUTES, resetMail } from './reset-mail.js';
import { digestOf, newSecret } from './secrets.js';
import { Throttle } from './throttle.js';

const SendResetMail = defineJob({
  kind: 'password-reset',
  schema: z.object({ accountId: z.string().nullable() }),
  concurrency: 4,
  maxFailures: 10,
});

@Injectable()
export class PasswordResets {
  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
    private readonly jobs: Jobs,
    private readonly mailer: Mailer,
    private readonly hasher: PasswordHasher,
    private readonly passwords: Passwords,
    private readonly throttle: Throttle,
    private readonly settings: IdentitySettings,
    runner: JobRunner,
  ) {
    runner.handle(SendResetMail, { run: ({ payload }) => this.send(payload.accountId) });
  }

  /** An unknown email gets a job too, so that neither the answer nor its timing tells who has an account. */
  async request(email: string, address: string): Promise<void> {
    if (!this.mailer.configured)
      throw new Problem(409, 'mail_not_configured', 'This shop cannot send mail: SMTP_URL is not set.');
    await this.transactions.run(async (tx) => {
      await this.throttle.count(tx, { action: 'reset', email, address });
      const accountId = (await findByLogin(tx, email))?.id;
      await this.jobs.enqueue(tx, SendResetMail, [
        { payload: { accountId: accountId ?? null }, serialKey: accountId },
      ]);
    });
  }

  async confirm({ token, newPassword }: Reset): Promise<void> {
    // A made-up token is refused before it costs a hash.
    await holderOf(this.database, token);
    const passwordHash = await this.hasher.hash(newPassword);
    await this.transactions.run(async (tx) => {
      const account = await holderOf(tx, token, 'FOR UPDATE');
      await this.passwords.replace(tx, account.id, passwordHash);
      await this.throttle.forgetLogins(tx, account.login!);
    });
  }

  /** The token is made here, so that only the mail ever holds it. Each one replaces the one before. */
  private async send(accountId: string | null): Promise<void> {
    if (accountId === null) return;
    const token = newSecret();
    const account = await this.transactions.run(async (tx) => {
      const reset = { resetDigest: digestOf(token), resetExpiresAt: databaseTime(RESET_MINUTES * 60_000) };
      const locked = (await tx.lock(Account, [accountId])).get(accountId);
      if (locked?.login)
        await tx.upsert(Account, [{ ...locked, ...reset }], ['resetDigest', 'resetExpiresAt']);
      return locked;
    });
    if (!account?.login) return;
    await this.mailer.send({
      to: account.login,
      ...resetMail(account.locale, token, this.settings.PASSWORD_RESET_URL),
    });
  }
}

async function holderOf(sql: Sql, token: string, locking = ''): Promise<Account> {
  const [account] = await sql.select(
    Account,
    `WHERE reset_digest = ? AND reset_expires_at > NOW(3) ${locking}`,
    [digestOf(token)],
  );
  if (account) return account;
  throw new Problem(
    400,
    'invalid_reset_token',
    'This token has expired, was used or was replaced. Ask for a new mail.',
  );
}
