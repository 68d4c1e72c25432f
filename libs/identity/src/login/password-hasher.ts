import { Injectable } from '@nestjs/common';
import { hash, verify } from '@node-rs/argon2';
import { assertOutsideTransaction, BoundedQueue } from '@openrun/database';

/** For argon2id, the library's default variant: 19 MiB and two passes. */
const COST = { memoryCost: 19_456, timeCost: 2, parallelism: 1 };

/** Half of Node's thread pool, so that a crowd logging in leaves threads and memory for everything else. */
const CONCURRENCY = 2;

const MAX_WAITING = 500;

/** Passwords are normalised first: the same Hangul arrives composed from one keyboard and decomposed from another. */
@Injectable()
export class PasswordHasher {
  private readonly queue = new BoundedQueue({
    atOnce: CONCURRENCY,
    maxWaiting: MAX_WAITING,
    whenFull: 'Too many people are logging in.',
  });

  hash(password: string): Promise<string> {
    return this.inTurn(() => hash(password.normalize('NFKC'), COST));
  }

  /** With no hash to compare it does the same work, so that timing does not tell who has an account. */
  async matches(password: string, hashed: string | null | undefined): Promise<boolean> {
    if (hashed) return this.inTurn(() => verify(hashed, password.normalize('NFKC')));
    await this.hash(password);
    return false;
  }

  private async inTurn<T>(work: () => Promise<T>): Promise<T> {
    assertOutsideTransaction('Hashing a password');
    return this.queue.run(work);
  }
}
