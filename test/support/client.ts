import { createHmac, randomUUID } from 'node:crypto';

export const JWT_SECRET = 'test-secret-5f1c9e07b3a84d26a0c4e8f2719bd653';

/** A token as a shop with its own accounts would sign it. */
export function signToken(claims: object, secret = JWT_SECRET): string {
  const encode = (part: object) => Buffer.from(JSON.stringify(part)).toString('base64url');
  const signed = `${encode({ alg: 'HS256', typ: 'JWT' })}.${encode({ exp: Math.floor(Date.now() / 1000) + 7200, ...claims })}`;
  return `${signed}.${createHmac('sha256', secret).update(signed).digest('base64url')}`;
}

export interface Answer {
  status: number;
  body: any;
  headers: Headers;
}

interface Options {
  /** The Idempotency-Key. A POST gets a fresh one unless this is given; null sends none. */
  key?: string | null;
  headers?: Record<string, string>;
}

/** One person's view of one instance. A string or Buffer body is sent as it is, anything else as JSON. */
export class Client {
  constructor(
    readonly url: string,
    readonly id?: string,
    readonly token?: string,
  ) {}

  /** The same person, on another instance. */
  on({ url }: { url: string }) {
    return new Client(url, this.id, this.token);
  }

  get = (path: string, options?: Options) => this.send('GET', path, undefined, options);
  post = (path: string, body?: unknown, options?: Options) => this.send('POST', path, body, options);
  put = (path: string, body?: unknown, options?: Options) => this.send('PUT', path, body, options);
  patch = (path: string, body?: unknown, options?: Options) => this.send('PATCH', path, body, options);
  delete = (path: string, options?: Options) => this.send('DELETE', path, undefined, options);

  async send(method: string, path: string, body?: unknown, options: Options = {}): Promise<Answer> {
    const { key = method === 'POST' ? randomUUID() : null, headers } = options;
    const response = await fetch(this.url + path, {
      method,
      headers: {
        ...(this.token && { authorization: `Bearer ${this.token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...(key !== null && { 'idempotency-key': key }),
        ...headers,
      },
      body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, body: isJson ? JSON.parse(text) : text, headers: response.headers };
  }
}

/** The body of an answer that must have succeeded, for arranging a test. */
export async function ok(request: Promise<Answer>) {
  const { status, body } = await request;
  if (status >= 300) throw new Error(`Expected success, got ${status} ${JSON.stringify(body)}`);
  return body;
}
