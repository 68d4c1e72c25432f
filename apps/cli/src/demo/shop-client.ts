import { randomUUID } from 'node:crypto';
import { createSigner } from 'fast-jwt';
import { interceptors, Pool, type Dispatcher } from 'undici';
import type { ShopAddress } from './find-local-shop.js';

const TOKEN_LIFE_MS = 24 * 60 * 60 * 1000;

/** An overloaded shop has done nothing, and says when to come back. */
const RETRY = interceptors.retry({
  methods: ['GET', 'POST', 'PUT'],
  statusCodes: [429, 503],
  errorCodes: [],
  maxRetries: 10,
});

type Method = 'GET' | 'POST' | 'PUT';

/** The shop's answer to a request that it would not carry out. */
export class Refusal extends Error {
  constructor(
    request: string,
    readonly code: string,
    detail: string,
  ) {
    super(`The shop refused ${request} with ${code}: ${detail}`);
  }
}

/** Undefined if the shop refused for one of these reasons, which are part of a sale. */
export async function unless<T>(codes: string[], answer: Promise<T>): Promise<T | undefined> {
  try {
    return await answer;
  } catch (error) {
    if (error instanceof Refusal && codes.includes(error.code)) return undefined;
    throw error;
  }
}

export interface Person {
  get<T>(path: string): Promise<T>;
  post<T>(path: string, body?: object): Promise<T>;
  put(path: string, body?: object): Promise<unknown>;
}

/** Uses the public API with tokens that it signs itself, as a storefront with its own accounts would. */
export class ShopClient {
  onAnswer: ((milliseconds: number) => void) | undefined;
  private readonly pool: Dispatcher;
  private readonly sign: (claims: object) => string;

  constructor({ url, jwtSecret }: ShopAddress) {
    this.pool = new Pool(url).compose(RETRY);
    this.sign = createSigner({ key: jwtSecret, algorithm: 'HS256', expiresIn: TOKEN_LIFE_MS });
  }

  as(sub: string, role: 'customer' | 'staff' = 'customer'): Person {
    const token = this.sign({ sub, role });
    return {
      get: (path) => this.send(token, 'GET', path),
      post: (path, body) => this.send(token, 'POST', path, body),
      put: (path, body) => this.send(token, 'PUT', path, body),
    };
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }

  private async send<T>(token: string, method: Method, path: string, body?: object): Promise<T> {
    const began = performance.now();
    const headers = {
      authorization: `Bearer ${token}`,
      ...(body && { 'content-type': 'application/json' }),
      ...(method === 'POST' && { 'idempotency-key': randomUUID() }),
    };
    const response = await this.pool
      .request({ method, path, headers, body: body && JSON.stringify(body) })
      .catch((cause: unknown) => {
        throw new Error(`The shop did not answer ${method} ${path}.`, { cause });
      });
    const answer: unknown = JSON.parse((await response.body.text()) || '{}');
    this.onAnswer?.(performance.now() - began);
    if (response.statusCode < 300) return answer as T;

    const { code, detail } = answer as { code: string; detail: string };
    throw new Refusal(`${method} ${path}`, code, detail);
  }
}
