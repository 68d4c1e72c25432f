import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Browser, BrowserContext, BrowserContextOptions, Locator, Page, Route } from 'playwright-core';
import { buildConsoleIfMissing, createStaff, launchChromium } from '../support/browser.js';
import { eventually, ok, Shop } from '../support/index.js';

const MARKUP = '<img src=x onerror="document.title=1"><b>Bold</b> & co';
const PAGES = 'orders claims products coupons chat reviews notices pipeline failures webhooks audit'.split(
  ' ',
);

let shop: Shop;
let browser: Browser;
let staff: { email: string; password: string };
/** Logged in, and shared by the tests that do not end a login. */
let page: Page;
/** Script errors, breaches of the content security policy, and requests that left the server. */
let mishaps: string[] = [];

const receiver = createServer((_, response) => response.writeHead(204).end());

beforeAll(async () => {
  buildConsoleIfMissing();
  // Cents, and a zone that is neither UTC nor the browser's, show a missing conversion.
  const settings = {
    CURRENCY: 'USD',
    SHOP_TIME_ZONE: 'America/New_York',
    WEBHOOK_ALLOWED_NETWORKS: '127.0.0.1/32',
  };
  [shop, browser] = await Promise.all([
    Shop.open({ EVENT_TRANSPORT: 'direct', ...settings }),
    launchChromium(),
  ]);
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  staff = await createStaff(shop);
  page = await loggedIn();
}, 180_000);

afterEach(() => expectNoMishaps());

afterAll(async () => {
  receiver.close();
  await Promise.all([browser.close(), shop.close()]);
});

function expectNoMishaps() {
  const found = mishaps;
  mishaps = [];
  expect(found).toEqual([]);
}

async function newVisitor(options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ locale: 'en', timezoneId: 'Asia/Tokyo', ...options });
  context.setDefaultTimeout(45_000);
  context.on('weberror', (error) => mishaps.push(String(error.error())));
  context.on(
    'console',
    (line) => line.text().includes('Content Security Policy') && mishaps.push(line.text()),
  );
  context.on('request', (request) => request.url().includes(shop.url) || mishaps.push(request.url()));
  return context;
}

async function openIn(context: BrowserContext, path = '') {
  const tab = await context.newPage();
  await tab.goto(`${shop.url}/console${path}`);
  return tab;
}

async function logIn(tab: Page, { email, password }: typeof staff) {
  await tab.locator('[name=email]').fill(email);
  await tab.locator('[name=password]').fill(password);
  await tab.keyboard.press('Enter');
}

async function loggedIn(options?: BrowserContextOptions) {
  const tab = await openIn(await newVisitor(options));
  await logIn(tab, staff);
  await tab.locator('.shell').waitFor();
  return tab;
}

const visit = (path: string, tab = page) => tab.goto(`${shop.url}/console${path}`);
const press = (name: string, within: Page | Locator = page) =>
  within.getByRole('button', { name, exact: true }).click();
const region = (name: string) => page.getByRole('region', { name });
const dialog = () => page.getByRole('dialog');

function expectText(locator: Locator, text: string | RegExp) {
  return eventually(async () =>
    expect((await locator.allInnerTexts()).join(' ').replaceAll(/\s+/g, ' ')).toMatch(text),
  );
}

async function fill(fields: Record<string, string>) {
  for (const [label, value] of Object.entries(fields)) await dialog().getByLabel(label).fill(value);
}

/** Presses a button, fills its dialog, confirms, and waits for the dialog to close. */
async function act(name: string, fields: Record<string, string> = {}, within: Page | Locator = page) {
  await press(name, within);
  await fill(fields);
  await dialog().locator('.primary').click();
  await dialog().waitFor({ state: 'detached' });
}

async function paidOrder(product: { id: string }, quantity = 1, customer = shop.customer()) {
  const { id } = await ok(customer.post('/v1/orders', { items: [{ productId: product.id, quantity }] }));
  await ok(customer.post(`/v1/orders/${id}/payment`, { paymentKey: randomUUID() }));
  return { id, customer };
}

const upload = (buffer: Buffer) =>
  dialog().getByLabel('CSV or xlsx file').setInputFiles({ name: 'file.csv', mimeType: 'text/csv', buffer });

describe('the server', () => {
  test('answers any deep link with the page, under a strict policy and never from a cache', async () => {
    for (const path of ['/console', '/console/', '/console/orders/1?q=a.b']) {
      const { status, body, headers } = await shop.anonymous.get(path);
      expect([status, headers.get('cache-control')]).toEqual([200, 'no-cache']);
      expect(body).toContain('<div id="root">');
      expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self';/);
    }
  });

  test('sends assets compressed, to be kept for good, and no page in place of a missing one', async () => {
    const [script] = /\/console\/assets\/[^"]+\.js/.exec((await shop.anonymous.get('/console')).body)!;
    for (const encoding of ['br', 'gzip']) {
      const { headers } = await shop.anonymous.get(script, { headers: { 'accept-encoding': encoding } });
      expect(headers.get('content-encoding')).toBe(encoding);
      expect(headers.get('cache-control')).toContain('immutable');
    }
    expect((await shop.anonymous.get('/console/assets/gone.js')).status).toBe(404);
  });
});

describe('a login', () => {
  test('refuses a wrong password and a customer, then opens the page that was asked for', async () => {
    const customer = { email: 'sky@example.com', password: 'correct horse' };
    await ok(shop.anonymous.post('/v1/auth/signup', customer));
    const tab = await openIn(await newVisitor(), '/claims');

    await logIn(tab, { ...staff, password: 'not this one' });
    await expectText(tab.getByRole('alert'), 'The email or password is wrong.');
    await logIn(tab, customer);
    await expectText(tab.getByRole('alert'), 'This is not a staff account.');
    await logIn(tab, staff);
    await expectText(tab.getByRole('main'), 'Claims');
    await expectText(tab.getByRole('main'), 'No returns or exchanges are waiting.');
    await tab.context().close();
  });

  test('is renewed once for all tabs, and logging out ends it in all of them', async () => {
    const first = await loggedIn();
    const context = first.context();
    await first.close();
    const [{ value }] = (await context.storageState()).origins[0]!.localStorage as [any];
    await context.close();

    const lapsed = {
      name: 'openrun.session',
      value: JSON.stringify({ ...JSON.parse(value), accessToken: 'lapsed' }),
    };
    const later = await newVisitor({
      storageState: { cookies: [], origins: [{ origin: shop.url, localStorage: [lapsed] }] },
    });
    const renewals: number[] = [];
    later.on(
      'response',
      (response) => response.url().endsWith('/refresh') && renewals.push(response.status()),
    );
    const tabs = await Promise.all([openIn(later), openIn(later)]);
    for (const tab of tabs) await expectText(tab.getByRole('main'), 'Revenue');
    expect(renewals).toEqual([200]);

    await press('Log out', tabs[0]);
    for (const tab of tabs) await expectText(tab.getByRole('heading'), 'Staff login');
    await later.close();
  });
});

test('a sale moves the dashboard, and a product named with markup stays text', async () => {
  const product = await shop.addProduct({ name: MARKUP, price: 1250 });
  await visit('');
  await expectText(page.getByRole('main'), /Live.*Revenue \$0\.00 Orders 0/);

  await ok(shop.anonymous.get(`/v1/products/${product.id}`));
  await ok(shop.customer().put(`/v1/products/${product.id}/like`));
  await paidOrder(product, 3);
  await expectText(page.getByRole('main'), 'Revenue $37.50 Orders 1 Units sold 3 Views 1 Likes 1');
  await expectText(region('Funnel'), /Viewed 1 Ordered 1 .* Paid 1/);
  await page.locator('.recharts-bar-rectangle path').waitFor();

  await region('Top products').getByRole('link', { name: MARKUP }).click();
  await expectText(page.getByRole('heading', { level: 1 }), MARKUP);
  await expectText(page.getByRole('main'), 'Revenue $37.50');
  await page.getByRole('link', { name: 'See orders' }).click();
  await expectText(page.getByRole('table'), `${MARKUP} × 3`);
  expect(await page.locator('main :is(img, b)').count()).toBe(0);

  for (const range of ['hour', 'week', 'month']) {
    await visit(`?range=${range}`);
    await expectText(page.getByRole('main'), 'Revenue $37.50');
  }
  await page.getByLabel('Dates').check();
  await page.getByLabel('To', { exact: true }).fill('2020-01-31');
  await expectText(page.getByRole('main'), 'Revenue $0.00');
});

describe('products', () => {
  test("are entered in the shop's currency and zone", async () => {
    await visit('/products');
    await act('Add product', {
      Name: 'Wool cap',
      SKU: '007',
      Price: '1,019.9',
      Stock: '5',
      'Sale starts': '2040-07-01T09:00',
    });
    await page.getByRole('link', { name: 'Wool cap' }).click();

    await expectText(region('Details'), 'Price $1,019.90 Stock 5 Sale starts Jul 1, 2040, 09:00');
    await act('Edit', { Name: 'Wool hat' });
    await act('Archive');
    const { items } = await ok(shop.staff.get('/v1/admin/products?q=007'));
    expect(items).toMatchObject([
      { name: 'Wool hat', archived: true, price: 101_990, saleStartsAt: '2040-07-01T13:00:00.000Z' },
    ]);
  });

  test("keep a colleague's new price through an edit of the name", async () => {
    const { id } = await shop.addProduct();
    const path = `/v1/admin/products/${id}`;
    await visit(`/products/${id}`);
    await press('Edit');
    await fill({ Name: 'Road shoe' });
    await ok(shop.staff.send('PATCH', path, { price: 777 }));
    await press('Save', dialog());
    await dialog().waitFor({ state: 'detached' });
    expect(await ok(shop.staff.get(path))).toMatchObject({ name: 'Road shoe', price: 777 });
  });

  test('gain stock once when an answer is lost and staff press again', async () => {
    const product = await shop.addProduct({ stock: 10 });
    await visit(`/products/${product.id}`);
    await page.route('**/stock-adjustments', (route) => route.fetch().then(() => route.abort()), {
      times: 1,
    });

    await press('Adjust stock');
    await fill({ 'Units to add': '5', Reason: 'Delivery' });
    await press('Adjust stock', dialog());
    await expectText(dialog(), 'The server did not answer.');
    await press('Adjust stock', dialog());

    await expectText(region('Stock ledger'), 'Adjustment Delivery +5');
    await dialog().waitFor({ state: 'detached' });
    expect(await shop.stockOf(product)).toBe(15);
  });

  test('gain stock once when staff close the dialog before the answer and start over', async () => {
    const product = await shop.addProduct({ stock: 10 });
    const delivery = { 'Units to add': '5', Reason: 'Delivery' };
    await visit(`/products/${product.id}`);
    const withheld = new Promise<Route>((resolve) => {
      void page.route('**/stock-adjustments', (route) => route.fetch().then(() => resolve(route)), {
        times: 1,
      });
    });

    await press('Adjust stock');
    await fill(delivery);
    await press('Adjust stock', dialog());
    const route = await withheld;
    await press('Back', dialog());
    await dialog().waitFor({ state: 'detached' });
    await route.abort();

    await act('Adjust stock', delivery);
    expect(await shop.stockOf(product)).toBe(15);
    await act('Adjust stock', delivery);
    expect(await shop.stockOf(product)).toBe(20);
  });

  test('are imported from a file, once its encoding and rows are right', async () => {
    const cp949 = (price: string) =>
      Buffer.concat([
        Buffer.from('sku,name,price,stock\r\nIMP-1,'),
        Buffer.from('b8f0c0da', 'hex'),
        Buffer.from(`,${price},7\r\n`),
      ]);
    await visit('/products?q=IMP-1');
    await press('Import products');

    await upload(cp949('cheap'));
    await press('Check file');
    await expectText(dialog(), 'The file has another encoding.');
    await dialog().getByLabel('Encoding').selectOption('cp949');
    await press('Check file');
    await expectText(dialog().getByRole('table'), '2 price');

    await upload(cp949('12.50'));
    await press('Check file');
    await expectText(dialog(), 'Nothing has changed yet. 1 new');
    expect((await ok(shop.staff.get('/v1/admin/products?q=IMP-1'))).items).toEqual([]);
    await press('Import');
    await press('Finish');
    await expectText(page.getByRole('table'), '모자 IMP-1 On sale $12.50 7');
  });
});

describe('an order', () => {
  test("is found by its customer's email, and shipped by keyboard", async () => {
    const { id, customer } = await paidOrder(await shop.addProduct(), 2);
    await ok(customer.put('/v1/me', { email: 'kim@example.com' }));
    await visit('/orders');
    await page.getByRole('searchbox').fill('kim@example.com');
    await page.keyboard.press('Enter');
    await eventually(async () => expect(await page.locator('tbody tr').count()).toBe(1));
    await page.getByRole('link', { name: id.slice(-8) }).press('Enter');

    await page.getByRole('button', { name: 'Ship', exact: true }).press('Enter');
    await dialog().waitFor();
    await page.keyboard.type('UPS');
    await page.keyboard.press('Tab');
    await page.keyboard.type('1Z999');
    await page.keyboard.press('Enter');

    await expectText(region('Shipments'), 'UPS 1Z999 Shipped Trail shoe × 2');
    await expectText(region('Timeline'), /Placed.*Paid.*Shipped.*Staff/);
    expect((await ok(customer.get(`/v1/orders/${id}`))).status).toBe('shipped');
  });

  test('is cancelled in part only once that is confirmed, and shows its refund', async () => {
    const product = await shop.addProduct({ price: 500 });
    const { id } = await paidOrder(product, 3);
    await visit(`/orders/${id}`);
    await press('Cancel order');
    await page.keyboard.press('Escape');

    await act('Cancel order', { 'Trail shoe': '1' });
    await expectText(region('Payments and refunds'), /Refund Refunded .* -\$5\.00/);
    expect(await shop.stockOf(product)).toBe(98);
  });

  test('is exported, shipped from a file, and returned through the claims queue', async () => {
    const product = await shop.addProduct({ price: 800 });
    const { id, customer } = await paidOrder(product);
    await visit(`/orders?q=${id}`);
    const [file] = await Promise.all([page.waitForEvent('download'), act('Export')]);
    expect(file.suggestedFilename()).toBe('orders.csv');
    expect((await readFile(await file.path(), 'utf8')).trim().split('\n')).toEqual([
      expect.any(String),
      expect.stringContaining(id),
    ]);

    await press('Import tracking');
    await upload(Buffer.from(`orderId,carrier,trackingNumber\n${id},UPS,1Z111\n`));
    for (const step of ['Check file', 'Import', 'Finish']) await press(step);
    await visit(`/orders/${id}`);
    await act('Mark delivered');

    const items = [{ productId: product.id, quantity: 1 }];
    await ok(customer.post(`/v1/orders/${id}/claims`, { type: 'return', items, reason: 'Too small' }));
    await visit('/claims');
    await act('Approve');
    await act('Book pickup', { Carrier: 'UPS' });
    await act('Receive');
    await expectText(page.getByRole('main'), 'No returns or exchanges are waiting.');
    await eventually(async () =>
      expect((await ok(customer.get(`/v1/orders/${id}`))).refundedTotal).toBe(800),
    );
  });
});

test("a campaign's count follows its requests", async () => {
  await visit('/coupons');
  await act('New campaign', { Name: 'Launch', Quantity: '2', Discount: '5' });
  await expectText(page.getByRole('main'), 'Launch Open $5.00 off 0 / 2 issued');

  const [{ id }] = (await ok(shop.staff.get('/v1/admin/coupon-campaigns'))).items;
  await ok(shop.customer().post(`/v1/coupon-campaigns/${id}/requests`));
  await expectText(page.getByRole('main'), '1 / 2 issued');
  await act('Close');
  await expectText(page.getByRole('main'), 'Launch Closed');
});

test('a chat arrives live and is answered', async () => {
  const { id, customer } = await paidOrder(await shop.addProduct());
  const messages = `/v1/chat/rooms/${id}/messages`;
  await visit('/chat');
  await expectText(region('Inbox'), 'Nobody is waiting');

  await eventually(() => ok(customer.post(messages, { text: MARKUP })));
  await region('Inbox').getByText(MARKUP).click();
  await expectText(page.getByRole('log'), MARKUP);
  await ok(customer.post(messages, { text: 'When will it ship?' }));
  await expectText(page.getByRole('log'), 'When will it ship?');
  await page.getByLabel('Write an answer').fill('Tomorrow.');
  await page.keyboard.press('Enter');

  await expectText(page.getByRole('log'), 'Tomorrow. Staff');
  await expectText(region('Inbox'), 'Nobody is waiting');
  expect((await ok(customer.get(messages))).items).toContainEqual(
    expect.objectContaining({ sender: 'staff', text: 'Tomorrow.' }),
  );

  await ok(customer.post(messages, { text: 'Thanks!' }));
  await expectText(region('Inbox'), 'Thanks!');
  await press('No answer needed');
  await expectText(region('Inbox'), 'Nobody is waiting');
});

test("a review is answered and hidden, and its product's buyers are notified", async () => {
  const product = await shop.addProduct();
  const { customer } = await paidOrder(product);
  await ok(customer.post(`/v1/products/${product.id}/reviews`, { rating: 1, text: MARKUP }));
  await visit('/reviews');
  await act('Hide');
  await expectText(page.getByRole('main'), `Hidden ${MARKUP}`);
  expect((await ok(shop.anonymous.get(`/v1/products/${product.id}/reviews`))).items).toEqual([]);
  await press('Show');
  await act('Reply', { 'Your reply': 'We are sorry.' });
  await expectText(page.getByRole('main'), 'We are sorry. Staff');

  await page.getByRole('link', { name: 'Trail shoe' }).click();
  await act('Notify buyers', { Title: 'A delay', Text: 'It snows.' });
  await shop.idle();
  await visit(`/notices?q=${customer.id}`);
  await expectText(page.getByRole('main'), /A delay.*It snows\./);
});

test('a webhook endpoint shows its secret, takes a test event, and is deleted', async () => {
  await visit('/webhooks');
  await press('Add endpoint');
  await fill({ URL: `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/hook` });
  await dialog().getByLabel('order.shipped').check();
  await press('Add endpoint', dialog());
  expect(await page.getByRole('textbox', { name: 'Signing secret' }).inputValue()).toMatch(/^whsec_/);
  await press('Close', page.getByRole('dialog', { name: 'Signing secret' }));

  await page.getByRole('link', { name: '/hook' }).click();
  await press('Send a test');
  await expectText(region('Deliveries'), 'Delivered 204');
  await act('Inspect');
  await act('Send failed again');
  await act('Edit', { Description: 'Warehouse' });
  await expectText(page.getByRole('heading', { level: 1 }), 'Warehouse');
  await act('Delete');
  await expectText(page.getByRole('main'), 'No endpoints yet.');
});

describe('the pipeline', () => {
  async function addJob(kind: string, state: string, payload: object, dueAt: Date | null = null) {
    const [id, at] = [randomUUID(), new Date()];
    const history = JSON.stringify([{ at, outcome: 'failed', error: 'Error: no answer' }]);
    await shop.database.query(
      'INSERT INTO jobs (id, kind, state, payload, runs, failures, history, due_at, created_at, updated_at) VALUES (?)',
      [[id, kind, state, JSON.stringify(payload), 1, 1, history, dueAt, at, at]],
    );
    return id;
  }

  /** Its worker has nothing to release, and succeeds. */
  const addDeadLetter = () =>
    addJob('held_event', 'DEAD_LETTER', { outboxId: '0', eventId: 'evt-1', type: 't', topic: 't', key: 'k' });
  const stateOf = async (id: string) => (await ok(shop.staff.get(`/v1/admin/failures/${id}`))).state;

  test('leads to a dead letter, which is replayed', async () => {
    const id = await addDeadLetter();
    await visit('/pipeline');
    await page.getByRole('link', { name: 'Review', exact: true }).click();
    await page.getByRole('row', { name: 'no answer' }).getByRole('link').click();
    await expectText(region('Payload'), 'evt-1');

    await act('Retry', { Reason: 'Fixed' });
    await expectText(region('Steps taken'), 'Retried Fixed');
    await expectText(page.locator('.page-head'), 'Succeeded');
    expect(await stateOf(id)).toBe('SENT');
  });

  test('has one dead letter discarded, and all the others retried', async () => {
    const ids = [await addDeadLetter(), await addDeadLetter(), await addDeadLetter()];
    await visit(`/failures/${ids[0]}`);
    await act('Discard');
    await visit('/failures');
    await act('Retry all');
    await eventually(async () =>
      expect(await Promise.all(ids.map(stateOf))).toEqual(['DISCARDED', 'SENT', 'SENT']),
    );
  });

  test('shows a stall at its stage and in the menu', async () => {
    const id = await addJob('unserved', 'PENDING', {}, new Date(Date.now() - 600_000));
    await visit('/pipeline');
    await expectText(page.locator('.flow'), /Jobs Stalled \d+ jobs unfinished · oldest 1\d min/);
    await expectText(page.getByRole('navigation'), 'Pipeline Stalled');
    await shop.database.query('DELETE FROM jobs WHERE id = ?', [id]);
  });

  test('has an audit that names what does not balance', async () => {
    const product = await shop.addProduct();
    await visit('/audit');
    await press('Run the audit');
    await expectText(page.getByRole('main'), 'Everything that was checked balances.');

    await shop.database.query('UPDATE products SET stock = stock + 1 WHERE id = ?', [product.id]);
    await press('Run the audit');
    await expectText(region('stock_equals_ledger'), product.id);
  });
});

test('a long list is read a page at a time, from the top again when its search changes', async () => {
  await Promise.all(Array.from({ length: 27 }, (_, index) => shop.addProduct({ name: `Sock ${index}` })));
  const expectRows = (rows: number) =>
    eventually(async () => expect(await page.locator('tbody tr').count()).toBe(rows));
  await visit('/products?q=Sock');
  await expectRows(25);
  await press('Next');
  await expectRows(2);

  await page.getByRole('searchbox').fill('');
  await expectRows(25);
  expect(await page.getByRole('button', { name: 'Previous' }).isDisabled()).toBe(true);
});

test('a search for a phone that two customers share names both', async () => {
  const family = [shop.customer(), shop.customer()];
  for (const member of family) await ok(member.put('/v1/me', { phone: '+821055550123' }));
  await visit('/orders?q=%2B821055550123');
  await expectText(page.getByRole('alert'), 'Several customers match.');
  for (const { id } of family) await expectText(page.getByRole('alert'), id!);
});

test('a page that cannot be read says so, and recovers', async () => {
  await page.route('**/v1/admin/products?*', (route) => route.abort());
  await visit('/products');
  await expectText(page.getByRole('alert'), 'The server did not answer.');
  await page.unrouteAll();
  await press('Retry');
  await expectText(page.getByRole('table'), 'SKU');
});

test('every page fits a phone, in Korean and in the dark', async () => {
  const phone = await loggedIn({ locale: 'ko', colorScheme: 'dark', viewport: { width: 360, height: 720 } });
  for (const path of ['', ...PAGES]) {
    await press('메뉴', phone);
    await phone.locator(`nav a[href="/console/${path}"]`).click();
    await phone.locator(`nav a[href="/console/${path}"][aria-current]`).waitFor({ state: 'attached' });
    await expectText(phone.getByRole('heading', { level: 1 }), /^[가-힣· ]+$/);
    await eventually(async () => expect(await phone.locator('.spinner').count()).toBe(0));
    expect([path, await phone.evaluate('document.documentElement.scrollWidth')]).toEqual([path, 360]);
  }

  const background = () => phone.evaluate('getComputedStyle(document.body).backgroundColor');
  const dark = await background();
  await press('메뉴', phone);
  await press('밝은 화면 또는 어두운 화면', phone);
  await press('English', phone);
  await expectText(phone.getByRole('heading', { level: 1 }), 'Audit');
  expect(await background()).not.toBe(dark);
  await phone.context().close();
});
