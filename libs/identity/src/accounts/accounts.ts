import { Injectable } from '@nestjs/common';
import { newId, Transactions, type Sql } from '@openrun/database';
import { CustomerErased, invalidRequest, type CallerRole } from '@openrun/http';
import { IdentitySettings } from '../identity.settings.js';
import { PasswordHasher } from '../login/password-hasher.js';
import { Sessions } from '../login/sessions.js';
import { Account, blankAccount } from './account.entity.js';
import { newAccountSchema, toContact, type Contact, type NewAccount } from './accounts.schemas.js';
import { assertLoginFree } from './accounts.store.js';
import { toE164 } from './phone-number.js';

@Injectable()
export class Accounts {
  constructor(
    private readonly transactions: Transactions,
    private readonly hasher: PasswordHasher,
    private readonly sessions: Sessions,
    private readonly settings: IdentitySettings,
  ) {}

  createCustomer(fields: NewAccount): Promise<Account> {
    return this.create('customer', fields);
  }

  /** No route leads here. An email that is taken is refused, never promoted: anyone may have signed up with it. */
  async createStaff(fields: NewAccount): Promise<{ id: string; email: string }> {
    const { data, error } = newAccountSchema.safeParse(fields);
    if (error)
      throw invalidRequest(...error.issues.map(({ path, message }) => ({ field: path.join('.'), message })));
    const { id } = await this.create('staff', data);
    return { id, email: data.email };
  }

  /** Customers who have no profile are left out. */
  async contactsOf(sql: Sql, customerIds: Iterable<string>): Promise<Map<string, Contact>> {
    const accounts = await sql.find(Account, customerIds);
    return new Map(accounts.map((account) => [account.id, toContact(account)]));
  }

  /** Publishes even when there is no account, since a customer can order without one. */
  erase(customerId: string): Promise<void> {
    return this.transactions.run(async (tx) => {
      await tx.execute('DELETE FROM accounts WHERE id = ?', [customerId]);
      await this.sessions.endAll(tx, customerId);
      tx.publish(CustomerErased, { customerId });
    });
  }

  private async create(role: CallerRole, fields: NewAccount): Promise<Account> {
    const { email, password, name = null, phone, locale = this.settings.DEFAULT_LOCALE } = fields;
    const account: Account = {
      ...blankAccount(newId(), role, locale),
      login: email,
      email,
      name,
      phone: phone ? toE164(phone, this.settings.PHONE_REGION) : null,
      passwordHash: await this.hasher.hash(password),
    };
    await this.transactions.run(async (tx) => {
      await assertLoginFree(tx, email);
      await tx.insert(Account, [account]);
    });
    return account;
  }
}
