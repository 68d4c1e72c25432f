import type { Sql } from '@openrun/database';
import { Problem } from '@openrun/http';
import { Account } from './account.entity.js';

export async function findByLogin(sql: Sql, email: string): Promise<Account | undefined> {
  const [account] = await sql.select(Account, 'WHERE login = ?', [email]);
  return account;
}

/** Two who claim one email at once both pass. The unique key then reruns the loser, who is refused here. */
export async function assertLoginFree(sql: Sql, email: string): Promise<void> {
  if (await findByLogin(sql, email))
    throw new Problem(
      409,
      'email_taken',
      'An account already has this email. Log in, or reset its password.',
    );
}
