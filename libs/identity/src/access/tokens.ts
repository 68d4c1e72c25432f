import { Injectable } from '@nestjs/common';
import { Unavailable } from '@openrun/database';
import { Problem, type Caller, type CallerRole } from '@openrun/http';
import { createSigner, createVerifier, TokenError } from 'fast-jwt';
import { LRUCache } from 'lru-cache';
import { AccessSettings } from './access.settings.js';
import { PublishedKeys } from './published-keys.js';

/** Only for JWKS tokens: our own cost less to check again than to keep. Its size counts their characters. */
const CACHE = { max: 20_000, maxSize: 8_000_000 };

const SUBJECT_RULE = '`sub` must be text of 1 to 255 characters';

interface Claims {
  sub?: unknown;
  exp?: unknown;
  role?: unknown;
}

@Injectable()
export class Tokens {
  readonly lifeSeconds: number;
  private readonly sign: (claims: Claims) => string;
  private readonly verifyWithSecret: (token: string) => Claims;
  private readonly publishedKeys: PublishedKeys | undefined;
  private readonly verified = new LRUCache<string, { caller: Caller; expiresAt: number }>({
    ...CACHE,
    sizeCalculation: (_, token) => token.length,
  });

  constructor(settings: AccessSettings) {
    const { JWT_SECRET: key, JWKS_URL, JWKS_ISSUER: issuer, JWKS_AUDIENCE: audience } = settings;
    this.lifeSeconds = settings.ACCESS_TOKEN_MINUTES * 60;
    this.sign = createSigner({ key, algorithm: 'HS256' });
    // Synchronous, and an eighth of the CPU that jose spends going through WebCrypto and the thread pool.
    this.verifyWithSecret = createVerifier({ key, algorithms: ['HS256'] });
    this.publishedKeys = JWKS_URL ? new PublishedKeys(JWKS_URL, { issuer, audience }) : undefined;
  }

  issue({ sub, role }: { sub: string; role: CallerRole }, ttlSeconds = this.lifeSeconds): string {
    if (!isSubject(sub)) throw new Error(`A token's ${SUBJECT_RULE}.`);
    return this.sign({ sub, role, exp: Math.floor(Date.now() / 1000) + ttlSeconds });
  }

  /** Who holds the token, or why it is refused. Only the first sight of a JWKS token costs a promise. */
  check(token: string): Caller | Error | Promise<Caller | Error> {
    const known = this.publishedKeys && this.verified.get(token);
    if (known && Date.now() < known.expiresAt) return known.caller;
    try {
      return callerOf(this.verifyWithSecret(token));
    } catch (error) {
      const { code } = error as TokenError;
      if (!this.publishedKeys || code !== TokenError.codes.invalidAlgorithm) return refusalFor(error);
      return this.publishedKeys.verify(token).then((claims) => this.admit(token, claims), refusalFor);
    }
  }

  private admit(token: string, claims: Claims): Caller | Problem {
    const caller = callerOf(claims);
    if (!(caller instanceof Problem))
      this.verified.set(token, { caller, expiresAt: Number(claims.exp) * 1000 });
    return caller;
  }
}

function callerOf({ sub, exp, role }: Claims): Caller | Problem {
  if (!isSubject(sub)) return unauthorized(`The token's ${SUBJECT_RULE}.`);
  if (typeof exp !== 'number') return unauthorized('The token must have an `exp`.');
  return { id: sub, role: role === 'staff' ? 'staff' : 'customer' };
}

export function unauthorized(detail: string): Problem {
  return new Problem(401, 'unauthorized', detail);
}

/** Lone surrogates would all be stored as U+FFFD, making two customers one. */
export function isSubject(sub: unknown): sub is string {
  if (typeof sub !== 'string' || sub === '' || !sub.isWellFormed()) return false;
  return sub.length <= 255 || Array.from(sub).length <= 255;
}

function refusalFor(error: unknown): Error {
  if (error instanceof Unavailable) return error;
  return unauthorized(`The token is refused: ${(error as Error).message}`);
}
