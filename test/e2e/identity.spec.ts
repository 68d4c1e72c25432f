import { randomUUID } from 'node:crypto';
import { Client, eventually, ok, Shop, type Answer, type Instance } from '../support/index.js';
import { startSmtpServer, type SmtpServer } from '../support/smtp-server.js';

const PASSWORD = 'correct horse';
const NEW_PASSWORD = 'battery staple';

let shop: Shop;
let second: Instance;
let smtp: SmtpServer;

beforeAll(async () => {
  smtp = await startSmtpServer();
  shop = await Shop.open({
    ...smtp.settings,
    EVENT_TRANSPORT: 'direct',
    LOG_LEVEL: 'debug',
    LOGIN_ATTEMPTS_MAX: 3,
    TRUSTED_PROXIES: '127.0.0.1',
    PASSWORD_RESET_URL: 'https://shop.example/reset',
  });
  second = await shop.addInstance({ TRUSTED_PROXIES: undefined, SMTP_URL: undefined }, { roles: 'api' });
});

afterAll(async () => {
  await shop.close();
  await smtp.close();
});

const newEmail = () => `${randomUUID()}@example.com`;
const from = (address: string) => ({ headers: { 'x-forwarded-for': address } });
const statusesOf = async (requests: Promise<Answer>[]) =>
  (await Promise.all(requests)).map(({ status }) => status).sort((a, b) => a - b);
const auth = (route: string, body: object, options?: object) =>
  shop.anonymous.post(`/v1/auth/${route}`, body, options);
const logIn = (email: string, password = PASSWORD, options?: object) =>
  auth('login', { email, password }, options);
const refresh = (refreshToken: string) => auth('refresh', { refreshToken });
const holderOf = ({ accessToken }) => new Client(shop.url, undefined, accessToken);

async function signUp(fields: object = {}) {
  const email = newEmail();
  const tokens = await ok(auth('signup', { email, password: PASSWORD, ...fields }));
  const me = holderOf(tokens);
  return { email, me, id: (await ok(me.get('/v1/me'))).id, ...tokens };
}

async function mailedToken(email: string) {
  const earlier = smtp.mailsTo(email).length;
  await ok(auth('password-reset', { email }));
  return eventually(() => /reset#token=(\S+)/.exec(smtp.mailsTo(email)[earlier].text)![1]);
}

async function everythingStored() {
  const tables = await shop.database.query('SHOW TABLES');
  const rows = tables.map((table) => shop.database.query('SELECT * FROM ??', Object.values(table)));
  return JSON.stringify([await Promise.all(rows), shop.instances.map(({ log }) => log)]);
}

describe('sign-up', () => {
  test('logs the customer in, and never as staff', async () => {
    const fields = { name: '김하늘', phone: '010-1234-5678', role: 'staff' };
    const answer = await auth('signup', { email: ' Sky@Example.com', password: PASSWORD, ...fields });

    expect(answer).toMatchObject({ status: 201, body: { expiresIn: 900, tokenType: 'Bearer' } });
    expect(answer.headers.get('cache-control')).toBe('no-store');
    expect(await ok(holderOf(answer.body).get('/v1/me'))).toEqual({
      id: expect.any(String),
      role: 'customer',
      name: '김하늘',
      email: 'sky@example.com',
      phone: '+821012345678',
      locale: 'ko',
      notices: { email: true, alimtalk: true },
      hasPassword: true,
    });
    expect((await holderOf(answer.body).get('/v1/admin/customers')).status).toBe(403);
  });

  test('gives an email to one of many who ask at once', async () => {
    const body = { email: newEmail(), password: PASSWORD };
    const clients = [shop.anonymous, shop.anonymous.on(second)];
    const requests = [...clients, ...clients].map((client) => client.post('/v1/auth/signup', body));
    expect(await statusesOf(requests)).toEqual([201, 409, 409, 409]);
  });

  test.each([
    ['email', 'nobody'],
    ['email', 'a@example.com\r\nBcc: b@example.com'],
    ['password', 'short'],
    ['password', 'x'.repeat(129)],
    ['phone', '12'],
    ['phone', '02-123-4567 ext. 8'],
    ['name', 'two\nlines'],
  ])('names a bad %s', async (field, value) => {
    const answer = await auth('signup', { email: newEmail(), password: PASSWORD, [field]: value });
    expect(answer).toMatchObject({ status: 400, body: { code: 'invalid_request', errors: [{ field }] } });
  });
});

describe('login', () => {
  test('ignores the case of the email and how Hangul is composed', async () => {
    const password = '비밀번호는 비밀입니다';
    const { email } = await signUp({ password });
    expect((await logIn(email.toUpperCase(), password.normalize('NFD'))).status).toBe(200);
  });

  test('answers an unknown email as it does a wrong password, throttle included', async () => {
    const answersFor = async (email: string) => {
      const answers = [];
      for (let count = 0; count < 4; count++) answers.push((await logIn(email, 'wrong')).body);
      return answers;
    };
    const [known, unknown] = [await answersFor((await signUp()).email), await answersFor(newEmail())];

    expect(known.map(({ status }) => status)).toEqual([401, 401, 401, 429]);
    expect(unknown.slice(0, 3)).toEqual(known.slice(0, 3));
    expect(unknown[3].code).toBe('rate_limited');
  });

  test('is throttled across instances, for the guessing address alone, until the window ends', async () => {
    const { email } = await signUp();
    const guess = { email, password: 'wrong' };
    const guesses = [1, 2, 3].flatMap((n) => [
      auth('login', guess),
      // The second instance trusts no proxy, so this header changes nothing.
      shop.anonymous.on(second).post('/v1/auth/login', guess, from(`192.0.2.${n}`)),
    ]);
    expect(await statusesOf(guesses)).toEqual([401, 401, 401, 429, 429, 429]);

    const refused = await logIn(email);
    expect(refused.status).toBe(429);
    expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(600);
    expect((await logIn(email, PASSWORD, from('192.0.2.9'))).status).toBe(200);

    await shop.database.query('UPDATE login_attempts SET expires_at = UTC_TIMESTAMP() - INTERVAL 1 SECOND');
    expect((await logIn(email)).status).toBe(200);
  });

  test('caps guesses from many addresses, and a reset lets the owner back in', async () => {
    const { email } = await signUp();
    await Promise.all(Array.from({ length: 30 }, (_, n) => logIn(email, 'wrong', from(`192.0.2.${n}`))));
    expect((await logIn(email)).status).toBe(429);

    await ok(auth('password-reset/confirm', { token: await mailedToken(email), newPassword: NEW_PASSWORD }));
    expect((await logIn(email, NEW_PASSWORD)).status).toBe(200);
  });

  test('does not count logins that succeed', async () => {
    const { email } = await signUp();
    for (let count = 0; count < 4; count++) expect((await logIn(email)).status).toBe(200);
  });
});

describe('refresh tokens', () => {
  test('rotate, and one used twice ends its own login but no other', async () => {
    const first = await signUp();
    const otherDevice = await ok(logIn(first.email));
    const next = await ok(refresh(first.refreshToken));
    const newest = await ok(refresh(next.refreshToken));
    expect((await ok(holderOf(newest).get('/v1/me'))).id).toBe(first.id);

    expect((await refresh(first.refreshToken)).status).toBe(401);
    expect((await refresh(newest.refreshToken)).status).toBe(401);
    expect((await refresh(otherDevice.refreshToken)).status).toBe(200);
  });

  test('work once when sent many times at once', async () => {
    const { refreshToken } = await signUp();
    expect(await statusesOf([1, 2, 3, 4].map(() => refresh(refreshToken)))).toEqual([200, 401, 401, 401]);
  });

  test('end at logout, which can be repeated', async () => {
    const { refreshToken } = await signUp();
    expect(await statusesOf([1, 2].map(() => auth('logout', { refreshToken })))).toEqual([204, 204]);
    expect((await refresh(refreshToken)).status).toBe(401);
  });

  test('expire', async () => {
    const { id, refreshToken } = await signUp();
    await shop.database.query("UPDATE sessions SET expires_at = '2020-01-01' WHERE account_id = ?", [id]);
    expect((await refresh(refreshToken)).status).toBe(401);
  });
});

describe('changing a password', () => {
  test('needs the current one, and ends earlier logins', async () => {
    const { email, me, refreshToken } = await signUp();
    const change = (currentPassword: string) =>
      me.post('/v1/me/password', { currentPassword, newPassword: NEW_PASSWORD });

    expect(await change('wrong')).toMatchObject({ status: 403, body: { code: 'wrong_password' } });
    const tokens = await ok(change(PASSWORD));

    expect(await statusesOf([refresh(refreshToken), logIn(email)])).toEqual([401, 401]);
    expect(await statusesOf([refresh(tokens.refreshToken), logIn(email, NEW_PASSWORD)])).toEqual([200, 200]);
  });

  test("is refused to a customer of the shop's own login", async () => {
    const change = { currentPassword: PASSWORD, newPassword: NEW_PASSWORD };
    expect((await shop.customer().post('/v1/me/password', change)).body.code).toBe('no_password');
  });
});

describe('resetting a password', () => {
  const confirm = (token: string) => auth('password-reset/confirm', { token, newPassword: NEW_PASSWORD });
  const jobOf = async (id: string) =>
    (
      await shop.database.query("SELECT * FROM jobs WHERE kind = 'password-reset' AND INSTR(payload, ?)", [
        id,
      ])
    )[0];

  test('takes the mailed token once, and ends every login', async () => {
    const { email, refreshToken } = await signUp({ locale: 'en' });
    const token = await mailedToken(email);
    expect(smtp.mailsTo(email)).toMatchObject([
      { from: 'help@shop.example', subject: 'Reset your password' },
    ]);

    expect(await statusesOf([confirm(token), confirm(token)])).toEqual([204, 400]);
    expect(await statusesOf([refresh(refreshToken), logIn(email)])).toEqual([401, 401]);
    expect((await logIn(email, NEW_PASSWORD)).status).toBe(200);
  });

  test('refuses a token that was replaced, has expired, or went to a former email', async () => {
    const { email, id, me } = await signUp();
    const [replaced, expired] = [await mailedToken(email), await mailedToken(email)];
    expect((await confirm(replaced)).body.code).toBe('invalid_reset_token');

    await shop.database.query("UPDATE accounts SET reset_expires_at = '2020-01-01' WHERE id = ?", [id]);
    expect((await confirm(expired)).body.code).toBe('invalid_reset_token');

    const former = await mailedToken(email);
    await ok(me.put('/v1/me', { email: newEmail(), currentPassword: PASSWORD }));
    expect((await confirm(former)).body.code).toBe('invalid_reset_token');
  });

  test('answers alike for an unknown email, and floods no mailbox', async () => {
    const [known, unknown] = [(await signUp()).email, newEmail()];
    for (const email of [unknown, known]) {
      const requests = [1, 2, 3, 4].map(() => auth('password-reset', { email }));
      expect(await statusesOf(requests)).toEqual([202, 202, 202, 429]);
    }
    await eventually(() => expect(smtp.mailsTo(known)).toHaveLength(3));
    expect(smtp.mailsTo(unknown)).toEqual([]);
  });

  test('tries again after a passing refusal by the mail server', async () => {
    const { email } = await signUp();
    smtp.refuse(email, 451, 452);
    expect((await confirm(await mailedToken(email))).status).toBe(204);
  });

  test('gives up on a mailbox that does not exist, without recording its address', async () => {
    const { email, id } = await signUp();
    smtp.refuse(email, 550);
    await ok(auth('password-reset', { email }));

    await eventually(async () => expect(await jobOf(id)).toMatchObject({ state: 'DEAD_LETTER', runs: 1 }));
    const { history } = await jobOf(id);
    expect(history).toContain('550');
    expect(history).not.toContain(email);
  });

  test('says so when the shop cannot send mail', async () => {
    const answer = await shop.anonymous.on(second).post('/v1/auth/password-reset', { email: newEmail() });
    expect(answer).toMatchObject({ status: 409, body: { code: 'mail_not_configured' } });
  });
});

test('no table or log holds a password or a token', async () => {
  const { email, accessToken, refreshToken } = await signUp();
  const resetToken = await mailedToken(email);

  const stored = await everythingStored();
  expect(stored).toContain('$argon2id$v=19$m=19456,t=2,p=1$');
  for (const secret of [PASSWORD, accessToken, ...refreshToken.split('.'), resetToken])
    expect(stored.includes(secret)).toBe(false);
});

describe('profiles', () => {
  test("a customer of the shop's own login has no row until they save one", async () => {
    const me = shop.customer();
    expect(await ok(me.get('/v1/me'))).toMatchObject({ id: me.id, name: null, hasPassword: false });
    expect((await shop.staff.get(`/v1/admin/customers/${me.id}`)).status).toBe(404);

    await Promise.all([{ name: 'Sky' }, { locale: 'en' }].map((change) => ok(me.put('/v1/me', change))));
    expect(await ok(shop.staff.get(`/v1/admin/customers/${me.id}`))).toMatchObject({
      name: 'Sky',
      locale: 'en',
    });
  });

  test('keep what is left out and clear what is null', async () => {
    const me = shop.customer();
    await ok(me.put('/v1/me', { name: 'Sky', phone: '01012345678', notices: { email: false } }));
    const changed = await ok(me.put('/v1/me', { phone: null, notices: { alimtalk: false } }));

    expect(changed).toMatchObject({ name: 'Sky', phone: null, notices: { email: false, alimtalk: false } });
    expect(await ok(me.get('/v1/me'))).toEqual(changed);
    expect(await ok(me.put('/v1/me', { ...changed, role: 'staff', id: 'other' }))).toEqual(changed);
  });

  test.each([
    ['010 1234 5678', '+821012345678'],
    ['010.1234.5678', '+821012345678'],
    ['+82 010-1234-5678', '+821012345678'],
    ['+1 (213) 373-4253', '+12133734253'],
  ])('store the phone number %s as %s', async (phone, stored) => {
    expect((await ok(shop.customer().put('/v1/me', { phone }))).phone).toBe(stored);
  });

  test('belong to ids that differ in any byte, of any length allowed', async () => {
    const ids = ['kim', 'Kim', 'kim ', 'kím', 'auth0|a/b?c', 'a\0b', '😀'.repeat(255)];
    for (const [index, id] of ids.entries())
      await ok(shop.customer(id).put('/v1/me', { name: `No. ${index}` }));
    for (const [index, id] of ids.entries()) {
      const profile = await ok(shop.staff.get(`/v1/admin/customers/${encodeURIComponent(id)}`));
      expect(profile).toMatchObject({ id, name: `No. ${index}` });
    }
  });

  test('move a login only with the password, and only to a free email', async () => {
    const [{ me, email: former }, other, email] = [await signUp(), await signUp(), newEmail()];
    const move = async (change: object) => (await me.put('/v1/me', change)).body;

    expect((await move({ email })).errors).toMatchObject([{ field: 'currentPassword' }]);
    expect((await move({ email: null })).errors).toMatchObject([{ field: 'email' }]);
    expect((await move({ email, currentPassword: 'wrong' })).code).toBe('wrong_password');
    expect((await move({ email: other.email, currentPassword: PASSWORD })).code).toBe('email_taken');
    expect(await move({ email: former, name: 'Sky' })).toMatchObject({ name: 'Sky' });
    expect(await move({ email, currentPassword: PASSWORD })).toMatchObject({ email });
    expect([(await logIn(former)).status, (await logIn(email)).status]).toEqual([401, 200]);
  });

  test('are found by staff through email or phone, a page at a time', async () => {
    const email = newEmail();
    const ids = ['가'.repeat(254) + 'a', '가'.repeat(254) + 'b'];
    for (const id of ids.toReversed())
      await ok(shop.customer(id).put('/v1/me', { email, phone: '010-9876-5432' }));
    const find = (query: string) => ok(shop.staff.get(`/v1/admin/customers?${query}`));

    expect((await find('phone=01098765432')).items.map(({ id }) => id)).toEqual(ids);
    expect((await find('limit=2')).items.map(({ id }) => id)).toEqual(ids);
    const first = await find(`email=${email}&limit=1`);
    const rest = await find(`email=${email}&cursor=${first.nextCursor}`);
    expect([...first.items, ...rest.items].map(({ id }) => id)).toEqual(ids);
  });
});

describe('erasure', () => {
  test.each([
    ['the customer', ({ me }) => me.delete('/v1/me')],
    ['staff', ({ id }) => shop.staff.delete(`/v1/admin/customers/${id}`)],
  ])('by %s leaves no detail and no login, and frees the email', async (_, erase) => {
    const name = randomUUID();
    const account = await signUp({ name, phone: '010-5555-0101' });
    expect([(await erase(account)).status, (await erase(account)).status]).toEqual([204, 204]);

    const stored = await everythingStored();
    for (const detail of [name, account.email, '+821055550101']) expect(stored.includes(detail)).toBe(false);
    expect(await statusesOf([logIn(account.email), refresh(account.refreshToken)])).toEqual([401, 401]);
    expect((await auth('signup', { email: account.email, password: PASSWORD })).status).toBe(201);
  });

  test('waits for open orders, then clears their addresses and keeps their amounts', async () => {
    const [me, product, line1] = [shop.customer(), await shop.addProduct(), randomUUID()];
    const items = [{ productId: product.id, quantity: 1 }];
    const order = await ok(me.post('/v1/orders', { items, shippingAddress: { name: 'Sky', line1 } }));
    expect((await everythingStored()).includes(line1)).toBe(true);

    await ok(me.put('/v1/me', { name: 'Sky' }));
    expect((await me.delete('/v1/me')).body.code).toBe('orders_open');
    expect((await ok(me.get('/v1/me'))).name).toBe('Sky');

    await ok(me.post(`/v1/orders/${order.id}/cancel`, {}));
    await ok(me.delete('/v1/me'));
    expect((await everythingStored()).includes(line1)).toBe(false);
    expect((await ok(me.get(`/v1/orders/${order.id}`))).total).toBe(order.total);
  });
});
