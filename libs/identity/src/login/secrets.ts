import { hash, randomBytes } from 'node:crypto';

export function newSecret(): string {
  return randomBytes(24).toString('base64url');
}

/** What is stored in place of a secret. A random one cannot be guessed, so it needs no salt or slow hash. */
export function digestOf(secret: string): string {
  return hash('sha256', secret, 'base64url');
}
