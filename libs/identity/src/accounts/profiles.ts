import { Injectable } from '@nestjs/common';
import { Database, Transactions, type Transaction } from '@openrun/database';
import { invalidRequest, notFound, toPage, type Caller, type Page } from '@openrun/http';
import { IdentitySettings } from '../identity.settings.js';
import { Passwords, wrongPassword } from '../login/passwords.js';
import { Account, blankAccount } from './account.entity.js';
import { toProfile, type CustomersQuery, type Profile, type ProfileChange } from './accounts.schemas.js';
import { assertLoginFree } from './accounts.store.js';
import { toE164 } from './phone-number.js';

@Injectable()
export class Profiles {
  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
    private readonly passwords: Passwords,
    private readonly settings: IdentitySettings,
  ) {}

  async own(caller: Caller): Promise<Profile> {
    const [account = this.blankFor(caller)] = await this.database.find(Account, [caller.id]);
    return toProfile({ ...account, role: caller.role });
  }

  async change(caller: Caller, change: ProfileChange, address: string): Promise<Profile> {
    const { currentPassword, notices, ...details } = change;
    details.phone &&= toE164(details.phone, this.settings.PHONE_REGION);
    const proven = currentPassword
      ? await this.passwords.confirm(caller, currentPassword, address)
      : undefined;

    return this.transactions.run(async (tx) => {
      const stored = (await tx.lock(Account, [caller.id])).get(caller.id);
      const before = stored ?? this.blankFor(caller);
      const after: Account = {
        ...before,
        ...details,
        emailNotices: notices?.email ?? before.emailNotices,
        alimtalkNotices: notices?.alimtalk ?? before.alimtalkNotices,
      };
      if (before.login !== null && after.email !== before.login) await this.moveLogin(tx, after, proven);
      // Not an upsert, which would overwrite the other account if it lost a race for the login.
      if (stored) await tx.manager.update(Account, { id: caller.id }, after);
      else await tx.insert(Account, [after]);
      return toProfile({ ...after, role: caller.role });
    });
  }

  async get(customerId: string): Promise<Profile> {
    const [account] = await this.database.find(Account, [customerId]);
    if (!account) throw notFound('customer profile');
    return toProfile(account);
  }

  async list({ email, phone, cursor, limit }: CustomersQuery): Promise<Page<Profile>> {
    const filters = Object.entries({
      'position < ?': cursor?.[0],
      'email = ?': email,
      'phone = ?': phone && toE164(phone, this.settings.PHONE_REGION),
    }).filter(([, value]) => value !== undefined);
    const where = filters.map(([condition]) => condition).join(' AND ') || 'TRUE';
    const accounts = await this.database.select(Account, `WHERE ${where} ORDER BY position DESC LIMIT ?`, [
      ...filters.map(([, value]) => value),
      limit + 1,
    ]);
    const { items, nextCursor } = toPage(accounts, limit, ({ position }) => [position]);
    return { items: items.map(toProfile), nextCursor };
  }

  /** Reset mails go to the login, so a stolen access token must not be enough to move it. */
  private async moveLogin(tx: Transaction, account: Account, proven: Account | undefined): Promise<void> {
    if (account.email === null)
      throw invalidRequest({ field: 'email', message: 'cannot be cleared, since it is the login' });
    if (!proven) throw invalidRequest({ field: 'currentPassword', message: 'is needed to change the email' });
    if (proven.passwordHash !== account.passwordHash) throw wrongPassword();
    await assertLoginFree(tx, account.email);
    Object.assign(account, { login: account.email, resetDigest: null, resetExpiresAt: null });
  }

  private blankFor({ id, role }: Caller): Account {
    return blankAccount(id, role, this.settings.DEFAULT_LOCALE);
  }
}
