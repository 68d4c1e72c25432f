import { Injectable } from '@nestjs/common';
import { Database, databaseTime, Retention, Transactions, type Transaction } from '@openrun/database';
import { Problem, type Caller } from '@openrun/http';
import { Tokens, unauthorized } from '../access/tokens.js';
import { Account } from '../accounts/account.entity.js';
import { IdentitySettings } from '../identity.settings.js';
import { Session } from './login.entities.js';
import type { TokenPair } from './login.schemas.js';
import { digestOf, newSecret } from './secrets.js';

/**
 * A refresh token is `family.secret`. Only a holder of one of a family's tokens knows the family, so the right
 * family with the wrong secret is an old token used again. Either its user or the newest token's is a thief.
 */
@Injectable()
export class Sessions {
  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
    private readonly tokens: Tokens,
    private readonly settings: IdentitySettings,
    retention: Retention,
  ) {
    retention.add({ table: 'sessions', where: 'expires_at < ?', keepMs: 0 });
  }

  /** For an account as it was when its password was checked. A reset since then must not be outlived. */
  start(account: Account): Promise<TokenPair> {
    return this.transactions.run(async (tx) => {
      const current = (await tx.lock(Account, [account.id])).get(account.id);
      if (current?.passwordHash !== account.passwordHash) throw invalidCredentials();
      const family = newSecret();
      const pair = this.pairFor(account, family);
      await tx.insert(Session, [
        {
          id: digestOf(family),
          accountId: account.id,
          tokenDigest: digestOf(pair.refreshToken),
          expiresAt: this.expiry(),
        },
      ]);
      return pair;
    });
  }

  async refresh(refreshToken: string): Promise<TokenPair> {
    const family = familyOf(refreshToken);
    const id = digestOf(family);
    const [holder] = await this.database.query<Caller>(
      'SELECT a.id, a.role FROM sessions s JOIN accounts a ON a.id = s.account_id WHERE s.id = ?',
      [id],
    );
    if (holder) {
      const pair = this.pairFor(holder, family);
      const rotated = await this.database.execute(
        'UPDATE sessions SET token_digest = ?, expires_at = ? WHERE id = ? AND token_digest = ? AND expires_at > NOW(3)',
        [digestOf(pair.refreshToken), this.expiry(), id, digestOf(refreshToken)],
      );
      if (rotated === 1) return pair;
      await this.end(refreshToken);
    }
    throw unauthorized('This refresh token has expired, was revoked or was already used. Log in again.');
  }

  async end(refreshToken: string): Promise<void> {
    await this.database.execute('DELETE FROM sessions WHERE id = ?', [digestOf(familyOf(refreshToken))]);
  }

  /** Call with the account's row locked, so that no login slips in behind. */
  async endAll(tx: Transaction, accountId: string): Promise<void> {
    await tx.execute('DELETE FROM sessions WHERE account_id = ?', [accountId]);
  }

  private pairFor({ id, role }: Caller, family: string): TokenPair {
    return {
      accessToken: this.tokens.issue({ sub: id, role }),
      refreshToken: `${family}.${newSecret()}`,
      expiresIn: this.tokens.lifeSeconds,
      tokenType: 'Bearer',
    };
  }

  private expiry(): Date {
    return databaseTime(this.settings.REFRESH_TOKEN_DAYS * 86_400_000);
  }
}

export function invalidCredentials(): Problem {
  return new Problem(401, 'invalid_credentials', 'The email or the password is wrong.');
}

function familyOf(refreshToken: string): string {
  return refreshToken.split('.', 1)[0]!;
}
