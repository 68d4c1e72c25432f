import { Injectable } from '@nestjs/common';
import { Database, databaseTime, Retention, type Transaction } from '@openrun/database';
import { rateLimited } from '../access/rate-limit.js';
import { IdentitySettings } from '../identity.settings.js';
import { digestOf } from './secrets.js';

const WINDOW_MS = 15 * 60_000;

export interface Attempt {
  action: 'login' | 'reset';
  email: string;
  address: string;
}

interface Tally {
  source: string;
  attempts: number;
  waitMs: number;
}

/**
 * Limits tries at one email across instances, whether or not it has an account. Each address has an allowance
 * well under the total, so one stranger cannot lock the owner out.
 */
@Injectable()
export class Throttle {
  private readonly limits: Record<Attempt['action'], { perAddress: number; total: number }>;

  constructor(
    private readonly database: Database,
    { LOGIN_ATTEMPTS_MAX }: IdentitySettings,
    retention: Retention,
  ) {
    this.limits = {
      login: { perAddress: LOGIN_ATTEMPTS_MAX, total: LOGIN_ATTEMPTS_MAX * 10 },
      reset: { perAddress: 3, total: 9 },
    };
    retention.add({ table: 'login_attempts', where: 'expires_at < ?', keepMs: 0 });
  }

  /** Counts an attempt before it is made, so that simultaneous ones count too. A refusal rolls its count back. */
  async count(tx: Transaction, attempt: Attempt): Promise<void> {
    const [subject, source] = keyOf(attempt);
    await tx.execute(
      `INSERT INTO login_attempts (subject, source, attempts, expires_at) VALUES (?, ?, 1, ?)
       ON DUPLICATE KEY UPDATE
         attempts = IF(expires_at > NOW(3), attempts + 1, 1),
         expires_at = IF(expires_at > NOW(3), expires_at, VALUES(expires_at))`,
      [subject, source, databaseTime(WINDOW_MS)],
    );
    const tallies = await tx.query<Tally>(
      `SELECT source, attempts, TIMESTAMPDIFF(MICROSECOND, NOW(3), expires_at) DIV 1000 AS waitMs
       FROM login_attempts WHERE subject = ? AND expires_at > NOW(3) ORDER BY expires_at`,
      [subject],
    );
    const { perAddress, total } = this.limits[attempt.action];
    const spent = tallies.find((tally) => tally.source === source && tally.attempts > perAddress);
    if (spent || tallies.reduce((sum, { attempts }) => sum + attempts, 0) > total)
      throw rateLimited('There have been too many attempts for this email.', (spent ?? tallies[0]!).waitMs);
  }

  /** Takes back an attempt that was counted but could not be made. */
  async uncount(attempt: Attempt): Promise<void> {
    await this.database.execute(
      'UPDATE login_attempts SET attempts = attempts - 1 WHERE subject = ? AND source = ? AND attempts > 0',
      keyOf(attempt),
    );
  }

  async forget(attempt: Attempt): Promise<void> {
    await this.database.execute(
      'DELETE FROM login_attempts WHERE subject = ? AND source = ?',
      keyOf(attempt),
    );
  }

  /** For an owner who has proved themselves by mail. */
  async forgetLogins(tx: Transaction, email: string): Promise<void> {
    await tx.execute('DELETE FROM login_attempts WHERE subject = ?', [subjectOf('login', email)]);
  }
}

function keyOf({ action, email, address }: Attempt): [subject: string, source: string] {
  return [subjectOf(action, email), digestOf(`${email} ${address}`)];
}

function subjectOf(action: Attempt['action'], email: string): string {
  return digestOf(`${action} ${email}`);
}
