import { Injectable } from '@nestjs/common';
import { Database, Transactions, type Transaction } from '@openrun/database';
import { Problem, type Caller } from '@openrun/http';
import { Account } from '../accounts/account.entity.js';
import { findByLogin } from '../accounts/accounts.store.js';
import type { Credentials, PasswordChange, TokenPair } from './login.schemas.js';
import { PasswordHasher } from './password-hasher.js';
import { invalidCredentials, Sessions } from './sessions.js';
import { Throttle, type Attempt } from './throttle.js';

/** Every check of a password goes through here, and so through the throttle. */
@Injectable()
export class Passwords {
  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
    private readonly hasher: PasswordHasher,
    private readonly throttle: Throttle,
    private readonly sessions: Sessions,
  ) {}

  async logIn({ email, password }: Credentials, address: string): Promise<TokenPair> {
    const account = await findByLogin(this.database, email);
    const right = await this.check(password, account, { action: 'login', email, address });
    if (!account || !right) throw invalidCredentials();
    return this.sessions.start(account);
  }

  /** Has a caller prove that they hold more than a token. Resolves to the account as it was checked. */
  async confirm(caller: Caller, password: string, address: string): Promise<Account> {
    const [account] = await this.database.find(Account, [caller.id]);
    if (!account?.login)
      throw new Problem(
        409,
        'no_password',
        'This customer logs in through the shop, and has no password here.',
      );
    if (await this.check(password, account, { action: 'login', email: account.login, address }))
      return account;
    throw wrongPassword();
  }

  async change(caller: Caller, change: PasswordChange, address: string): Promise<TokenPair> {
    const proven = await this.confirm(caller, change.currentPassword, address);
    const passwordHash = await this.hasher.hash(change.newPassword);
    await this.transactions.run(async (tx) => {
      const current = (await tx.lock(Account, [caller.id])).get(caller.id);
      if (current?.passwordHash !== proven.passwordHash) throw wrongPassword();
      await this.replace(tx, caller.id, passwordHash);
    });
    return this.sessions.start({ ...proven, passwordHash });
  }

  /** Also ends every login, and any reset that is under way. */
  async replace(tx: Transaction, accountId: string, passwordHash: string): Promise<void> {
    await tx.manager.update(
      Account,
      { id: accountId },
      { passwordHash, resetDigest: null, resetExpiresAt: null },
    );
    await this.sessions.endAll(tx, accountId);
  }

  private async check(password: string, account: Account | undefined, attempt: Attempt): Promise<boolean> {
    await this.transactions.run((tx) => this.throttle.count(tx, attempt));
    const right = await this.hasher.matches(password, account?.passwordHash).catch(async (error: unknown) => {
      // Retrying through an overload must not lock a customer out.
      await this.throttle.uncount(attempt);
      throw error;
    });
    if (right) await this.throttle.forget(attempt);
    return right;
  }
}

/** Not a 401, which would tell a client that its token has expired. */
export function wrongPassword(): Problem {
  return new Problem(403, 'wrong_password', 'The current password is wrong.');
}
