import { Unavailable } from '@openrun/database';
import { log } from '@openrun/telemetry';
import { createRemoteJWKSet, errors, jwtVerify, type JWTPayload, type JWTVerifyGetKey } from 'jose';

const ALGORITHMS = ['RS256', 'RS384', 'RS512', 'PS256', 'PS384', 'PS512', 'ES256', 'ES384', 'ES512', 'EdDSA'];

/** After a failed fetch, so that a rush does not hammer a provider that is already in trouble. */
const PAUSE_MS = 1000;

/** The JWKS of a shop's own login. jose keeps it for ten minutes, and fetches it early for an unknown key. */
export class PublishedKeys {
  private readonly keys: ReturnType<typeof createRemoteJWKSet>;
  private pausedUntil = 0;

  constructor(
    url: string,
    private readonly expected: { issuer?: string; audience?: string },
  ) {
    this.keys = createRemoteJWKSet(new URL(url));
  }

  async verify(token: string): Promise<JWTPayload> {
    const { payload } = await jwtVerify(token, this.keyFor, { ...this.expected, algorithms: ALGORITHMS });
    return payload;
  }

  /** An outage is no verdict on the token: a 401 would log every customer out. */
  private readonly keyFor: JWTVerifyGetKey = async (header, token) => {
    if (!this.keys.fresh && Date.now() < this.pausedUntil) throw outage();
    try {
      return await this.keys(header, token);
    } catch (error) {
      if (error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys)
        throw error;
      if (Date.now() >= this.pausedUntil) log.warn({ err: error }, 'Could not load the keys at JWKS_URL');
      this.pausedUntil = Date.now() + PAUSE_MS;
      throw outage();
    }
  };
}

function outage(): Unavailable {
  return new Unavailable('The keys for checking this token could not be loaded.');
}
