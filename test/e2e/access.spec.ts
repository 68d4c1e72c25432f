import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { exportJWK, exportSPKI, generateKeyPair, SignJWT } from 'jose';
import { acquireBelongings } from '../support/belongings.js';
import { Client, eventually, ok, Shop, signToken, type Instance } from '../support/index.js';

/** Everything that answers without a token. Opening a route takes a line here as well as `public: true`. */
const PUBLIC_ROUTES = [
  'GET /health/live',
  'GET /health/ready',
  'GET /v1/shop',
  'POST /v1/auth/signup',
  'POST /v1/auth/login',
  'POST /v1/auth/refresh',
  'POST /v1/auth/logout',
  'POST /v1/auth/password-reset',
  'POST /v1/auth/password-reset/confirm',
  'GET /v1/products',
  'GET /v1/products/{}',
  'GET /v1/products/{}/reviews',
  'GET /v1/reviews/{}/comments',
  'GET /v1/coupon-campaigns',
  'GET /v1/coupon-campaigns/{}',
  'GET /v1/rankings/best-sellers',
  'GET /v1/rankings/most-liked',
  'POST /v1/payment-webhooks/{}',
];

/** The routes with an id that any customer may use. On every other, an id that is not the caller's must be unknown. */
const SHARED_ROUTES = [
  'PUT /v1/products/{}/like',
  'DELETE /v1/products/{}/like',
  'POST /v1/products/{}/reviews',
  'POST /v1/reviews/{}/comments',
  'POST /v1/coupon-campaigns/{}/requests',
];

const ORIGIN = 'https://shop.example';
const ISSUER = 'https://login.shop.example/';
const LIMIT = 20;

const now = () => Math.floor(Date.now() / 1000);
const staff = { sub: 'staff', role: 'staff' };

let shop: Shop;
/** Trusts a JWKS, and has low rate limits. */
let strict: Instance;
let routes: { name: string; method: string; path: string; open: boolean }[];

const keyPair = await generateKeyPair('RS256');
const keys = [{ ...(await exportJWK(keyPair.publicKey)), kid: 'first' }];
let keysAreUp = false;
const keyServer = createServer((_, response) =>
  response.writeHead(keysAreUp ? 200 : 502).end(JSON.stringify({ keys })),
);

beforeAll(async () => {
  await once(keyServer.listen(0, '127.0.0.1'), 'listening');
  shop = await Shop.open({ EVENT_TRANSPORT: 'direct', CORS_ORIGINS: ORIGIN });
  strict = await shop.addInstance(
    {
      JWKS_URL: `http://127.0.0.1:${(keyServer.address() as AddressInfo).port}/keys`,
      JWKS_ISSUER: ISSUER,
      JWKS_AUDIENCE: 'openrun',
      CUSTOMER_REQUESTS_PER_MINUTE: LIMIT,
      AUTH_REQUESTS_PER_MINUTE: 1,
      CORS_ORIGINS: undefined,
    },
    { roles: 'api' },
  );

  const { paths } = await ok(shop.anonymous.get('/openapi.json'));
  routes = Object.entries<object>(paths).flatMap(([template, operations]) =>
    Object.entries<any>(operations).map(([method, { security }]) => ({
      name: `${method.toUpperCase()} ${template.replaceAll(/{\w+}/g, '{}')}`,
      method: method.toUpperCase(),
      path: template.replaceAll(/{\w+}/g, 'x'),
      open: security?.length === 0,
    })),
  );
});

afterAll(async () => {
  await shop.close();
  keyServer.close();
});

const holding = (token?: string, { url }: { url: string } = shop) => new Client(url, undefined, token);

async function expectAll(chosen: typeof routes, token: string | undefined, expected: string) {
  const answers = {};
  for (const { name, method, path } of chosen) {
    const { status, body } = await holding(token).send(method, path);
    answers[name] = `${status} ${body.code}`;
  }
  expect(chosen.length).toBeGreaterThan(0);
  expect(answers).toEqual(Object.fromEntries(chosen.map(({ name }) => [name, expected])));
}

function unsigned(claims: object) {
  const header = Buffer.from('{"alg":"none"}').toString('base64url');
  return `${header}.${signToken(claims).split('.')[1]}.`;
}

describe('every route in the OpenAPI document', () => {
  test('is closed unless it is on the public list', () => {
    expect(routes.filter(({ name, open }) => open && !PUBLIC_ROUTES.includes(name))).toEqual([]);
  });

  test.each([
    ['no token', undefined],
    ['an expired token', signToken({ ...staff, exp: now() - 1 })],
    ['an unsigned token', unsigned(staff)],
    ['a wrongly signed token', signToken(staff, 'another-secret-0123456789abcdefghij')],
  ])('that is closed refuses %s', (_, token) =>
    expectAll(
      routes.filter(({ open }) => !open),
      token,
      '401 unauthorized',
    ),
  );

  test('under /v1/admin refuses a customer', () =>
    expectAll(
      routes.filter(({ path }) => path.startsWith('/v1/admin')),
      shop.customer().token,
      '403 forbidden',
    ));
});

describe("another customer's resources", () => {
  let owner: Client;
  let ids: Record<string, string>;
  let bodies: Record<string, object>;

  beforeAll(async () => {
    owner = shop.customer();
    ids = await acquireBelongings(shop, owner);
    // A body is checked before its id is, so a route that needs one has a valid one here.
    bodies = {
      'POST /v1/orders/{}/payment': { paymentKey: 'card' },
      'POST /v1/orders/{}/claims': {
        type: 'return',
        items: [{ productId: ids.products, quantity: 1 }],
        reason: 'Too small',
      },
      'POST /v1/chat/rooms/{}/messages': { text: 'Hello' },
      'PATCH /v1/reviews/{}': { rating: 1 },
    };
  });

  const forCustomers = () =>
    routes.filter(({ open, path }) => !open && !path.startsWith('/v1/admin') && path !== '/metrics');

  async function call({ token }: Client, name: string, idOf = (collection: string) => ids[collection]) {
    const [method, template] = name.split(' ');
    const path = template.replaceAll(/([\w-]+)\/{}/g, (_, kind) => `${kind}/${idOf(kind)}`);
    const response = await fetch(shop.url + path, {
      method,
      headers: {
        authorization: `Bearer ${token}`,
        'content-type': 'application/json',
        'idempotency-key': name,
      },
      body: JSON.stringify(bodies[name]),
    });
    // Only a refusal is read, since a stream has no end.
    if (!response.ok) return `${response.status} ${await response.text()}`;
    await response.body?.cancel();
    return 'allowed';
  }

  test('are in none of my lists, whatever filter I send', async () => {
    const filters = new URLSearchParams({ customerId: owner.id!, orderId: ids.orders });
    const lists = forCustomers().filter(({ name }) => /^GET [^{]*$/.test(name));
    const owned = Object.keys(ids).filter((kind) => !['products', 'coupon-campaigns'].includes(kind));
    const shownTo = async (client: Client) => {
      const pages = await Promise.all(
        lists.map(({ path }) => ok(client.get(`${path}?${filters.toString()}`))),
      );
      return owned.filter((kind) => JSON.stringify(pages).includes(ids[kind]));
    };
    expect(await shownTo(owner)).toEqual(expect.arrayContaining(['orders', 'claims']));
    expect(await shownTo(shop.customer())).toEqual([]);
  });

  test('answer as unknown ids do, on every route in the OpenAPI document that takes one', async () => {
    const names = forCustomers()
      .map(({ name }) => name)
      .filter((name) => name.includes('{}') && !SHARED_ROUTES.includes(name));
    const stranger = shop.customer();
    for (const name of names) {
      const unknown = await call(stranger, name, () => randomUUID());
      expect([name, unknown]).toEqual([name, expect.stringMatching(/^404 .*"not_found"/)]);
      expect([name, await call(stranger, name)]).toEqual([name, unknown]);
    }

    // The ids were real. A route for a new kind of resource fails here until `acquireBelongings` makes one.
    const deletions = names.filter((name) => name.startsWith('DELETE')).reverse();
    for (const name of [...names.filter((one) => !deletions.includes(one)), ...deletions])
      expect([name, await call(owner, name)]).toEqual([name, expect.stringMatching(/^(allowed|409)/)]);
    expect(names).toContain('GET /v1/orders/{}');
  });
});

describe('a token', () => {
  test.each([
    ['no sub', signToken({})],
    ['an empty sub', signToken({ sub: '' })],
    ['a numeric sub', signToken({ sub: 7 })],
    ['a sub of 256 characters', signToken({ sub: 'x'.repeat(256) })],
    ['half a character in its sub', signToken({ sub: '\ud83d' })],
    ['no exp', signToken({ sub: 'kim', exp: undefined })],
    ['an exp that is text', signToken({ sub: 'kim', exp: '9999999999' })],
    ['an nbf still to come', signToken({ sub: 'kim', nbf: now() + 3600 })],
    ['its signature cut off', signToken({ sub: 'kim' }).replace(/[^.]+$/, '')],
    ['no structure', 'hello'],
  ])('with %s is refused', async (_, token) => {
    const answer = await holding(token).get('/v1/me');
    expect(answer).toMatchObject({ status: 401, body: { code: 'unauthorized' } });
    expect(answer.headers.get('www-authenticate')).toBe('Bearer');
  });

  test('with any role but staff is a customer', async () => {
    for (const role of ['admin', 'STAFF', ['staff']])
      expect((await ok(holding(signToken({ sub: 'kim', role })).get('/v1/me'))).role).toBe('customer');
  });

  test('stops working when it expires, though it was accepted before', async () => {
    const client = await eventually(async () => {
      const shortLived = holding(signToken({ sub: 'kim', exp: Date.now() / 1000 + 1 }));
      await ok(shortLived.get('/v1/me'));
      return shortLived;
    });
    await eventually(async () => expect((await client.get('/v1/me')).status).toBe(401));
  });

  test('is asked for before the body is sent', async () => {
    const headers = { 'content-type': 'application/json', 'content-length': 1000 };
    const pending = request(`${shop.url}/v1/me`, { method: 'PUT', headers });
    pending.flushHeaders();
    const [response] = await once(pending, 'response');
    pending.destroy();
    expect(response.statusCode).toBe(401);
  });
});

describe('paths', () => {
  test('need staff however they are spelled', async () => {
    expect((await shop.customer().get('/v1/%61dmin/customers')).status).toBe(403);
    expect((await shop.anonymous.get('/v1/admin/customers?next=/docs')).status).toBe(401);
    expect((await fetch(`${shop.url}/v1/admin/customers`, { method: 'HEAD' })).status).toBe(401);
  });

  test('are 404 when unknown, and open for the docs', async () => {
    expect((await shop.anonymous.get('/v1/nothing')).status).toBe(404);
    for (const path of ['/docs', '/docs/swagger-ui.css'])
      expect((await shop.anonymous.get(path)).status).toBe(200);
  });

  test('give /metrics to staff alone', async () => {
    expect((await shop.staff.get('/metrics')).status).toBe(200);
    for (const client of [shop.anonymous, shop.customer(), holding(unsigned(staff))])
      expect([401, 403]).toContain((await client.get('/metrics')).status);
  });

  test("let a listed origin's page send a preflight and read a 401, and no other", async () => {
    const headers = { origin: ORIGIN, 'access-control-request-method': 'PUT' };
    const ask = async (method: string, client: Client) => {
      const answer = await client.send(method, '/v1/me', undefined, { headers });
      return [answer.status, answer.headers.get('access-control-allow-origin')];
    };
    expect(await ask('OPTIONS', shop.anonymous)).toEqual([204, ORIGIN]);
    expect(await ask('GET', shop.anonymous)).toEqual([401, ORIGIN]);
    expect(await ask('OPTIONS', shop.anonymous.on(strict))).toEqual([404, null]);
  });
});

describe("a token signed with the shop's published keys", () => {
  const sign = (claims: object = {}, { key = keyPair.privateKey, kid = 'first' } = {}) =>
    new SignJWT({ sub: 'auth0|kim', iss: ISSUER, aud: 'openrun', exp: now() + 3600, ...claims })
      .setProtectedHeader({ alg: 'RS256', kid })
      .sign(key);
  const ask = async (token: string | Promise<string>) => holding(await token, strict).get('/v1/me');

  test('gets 503 while the keys cannot be fetched, and is accepted once they can', async () => {
    const during = await ask(sign());
    expect([during.status, during.headers.get('retry-after')]).toEqual([503, '1']);
    expect((await shop.customer().on(strict).get('/v1/me')).status).toBe(200);

    keysAreUp = true;
    await eventually(async () => expect((await ok(ask(sign()))).id).toBe('auth0|kim'));
  });

  test.each([
    ['for another audience', () => sign({ aud: 'blog' })],
    ['for no audience', () => sign({ aud: undefined })],
    ['from another issuer', () => sign({ iss: 'https://other.example/' })],
    ['expired', () => sign({ exp: now() - 1 })],
    ['without exp', () => sign({ exp: undefined })],
    ['under an unknown key', () => sign({}, { kid: 'second' })],
    ['signed by a stranger', async () => sign({}, { key: (await generateKeyPair('RS256')).privateKey })],
    ['unsigned', () => unsigned({ ...staff, iss: ISSUER, aud: 'openrun' })],
    [
      'HS256 with the public key as its secret',
      async () => signToken(staff, await exportSPKI(keyPair.publicKey)),
    ],
  ])('is refused when %s', async (_, token) => {
    keysAreUp = true;
    await eventually(() => ok(ask(sign())));
    expect((await ask(token())).status).toBe(401);
  });

  test('is refused where no JWKS is set', async () => {
    expect((await holding(await sign()).get('/v1/me')).status).toBe(401);
  });
});

describe('rate limits', () => {
  // More than twice the limit, so that it is passed even if the minute turns midway.
  const burst = (client: Client) =>
    Promise.all(Array.from({ length: 2 * LIMIT + 1 }, () => client.on(strict).get('/v1/me')));

  test('stop one customer, and neither another nor staff', async () => {
    const answers = await burst(shop.customer());
    const refused = answers.find(({ status }) => status === 429)!;
    expect(refused.body.code).toBe('rate_limited');
    expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);

    expect((await shop.customer().on(strict).get('/v1/me')).status).toBe(200);
    expect((await burst(shop.staff)).filter(({ status }) => status !== 200)).toEqual([]);
  });

  test('stop one address that tries many emails, whatever address it claims to forward', async () => {
    const logIn = (host: number) =>
      shop.anonymous
        .on(strict)
        .post(
          '/v1/auth/login',
          { email: `${host}@example.com`, password: 'guess' },
          { headers: { 'x-forwarded-for': `192.0.2.${host}` } },
        );
    const answers = await Promise.all([1, 2, 3].map(logIn));
    expect(answers.map(({ status }) => status)).toContain(429);
  });
});

test('`serve` refuses a missing or weak secret, and does not repeat it', async () => {
  const runs = [undefined, 'hunter2'].map((JWT_SECRET) => shop.cli(['serve'], { JWT_SECRET }));
  for (const { code, stderr } of await Promise.all(runs)) {
    expect([code, stderr]).toEqual([1, expect.stringContaining('JWT_SECRET')]);
    expect(stderr).not.toContain('hunter2');
  }
});
