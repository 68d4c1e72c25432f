import { randomUUID } from 'node:crypto';
import { firstIdAt } from '@openrun/database';
import { eventually, ok, Shop, type Client } from '../support/index.js';
import { gate } from '../support/rig.js';
import { startSmtpServer, type SmtpServer } from '../support/smtp-server.js';
import { startSolapi, type Solapi } from '../support/solapi-server.js';

const ATTEMPTS = 4;
const DAY_MS = 86_400_000;
const MARKUP = '<b>"Rain" & #{text} $&</b>';

let shop: Shop;
let smtp: SmtpServer;
let solapi: Solapi;

beforeAll(async () => {
  smtp = await startSmtpServer();
  solapi = await startSolapi(['order_paid.ko', 'order_paid.en', 'announcement.ko']);
  shop = await Shop.open({
    ...smtp.settings,
    ...solapi.settings,
    NOTICE_ATTEMPTS_MAX: ATTEMPTS,
    JOB_BACKOFF_MS: 5,
    BULK_EMAILS_PER_SECOND: 20,
  });
  await solapi.approve(shop);
});

afterAll(async () => {
  await shop.close();
  solapi.close();
  await smtp.close();
});

let lastNumber = 0;

async function person(profile = {}) {
  lastNumber += 1;
  const phone = `0102000${String(lastNumber).padStart(4, '0')}`;
  const email = `buyer${lastNumber}@example.com`;
  const client = shop.customer();
  await ok(client.put('/v1/me', { email, phone: phone.replace(/(...)(....)/, '$1-$2 '), ...profile }));
  return Object.assign(client, { email, phone });
}

const onlyAlimtalk = () => person({ notices: { email: false } });
const onlyEmail = () => person({ notices: { alimtalk: false } });
const people = <T>(count: number, make: () => Promise<T>) => Promise.all(Array.from({ length: count }, make));

async function buy(buyer: Client, products: { id: string }[], quantity = 1) {
  const items = products.map(({ id }) => ({ productId: id, quantity }));
  const shippingAddress = { name: '받는 사람', line1: '세종대로 110' };
  const { id } = await ok(buyer.post('/v1/orders', { items, shippingAddress }));
  return ok(buyer.post(`/v1/orders/${id}/payment`, { paymentKey: randomUUID() }));
}

const inbox = async (client: Client, query = '') =>
  (await ok(client.get(`/v1/me/notifications?limit=100&${query}`))).items;
const history = (query: string) => ok(shop.staff.get(`/v1/admin/notifications?${query}`));
const postBulk = (fields: object, key?: string) =>
  shop.staff.post('/v1/admin/bulk-notices', { title: 'Delay', text: 'Two more days.', ...fields }, { key });
const announce = (clients: Client[], fields = {}) =>
  ok(postBulk({ customerIds: clients.map(({ id }) => id), ...fields }));
const resend = ({ id }, body?: object, key?: string) =>
  shop.staff.post(`/v1/admin/notifications/${id}/resend`, body, { key });

/** The customer's one notice of this type, once it is there. */
const noticeOf = (client: Client, type: string) =>
  eventually(async () => {
    const found = (await inbox(client)).filter((notice) => notice.type === type);
    expect(found).toHaveLength(1);
    return found[0];
  });

/** The customer's latest announcement, once its deliveries look like this. */
const expectDeliveries = (client: Client, ...deliveries: object[]) =>
  eventually(async () => {
    const [entry] = (await history(`customerId=${client.id}&type=announcement`)).items;
    expect(entry.deliveries).toMatchObject(deliveries);
    return entry;
  });

const expectProgress = ({ id }, progress: object) =>
  eventually(async () =>
    expect(await ok(shop.staff.get(`/v1/admin/bulk-notices/${id}`))).toMatchObject(progress),
  );

const deadLetterOf = (entry) =>
  eventually(async () => {
    const job = await ok(shop.staff.get(`/v1/admin/failures/${entry.deliveries[0].jobId}`));
    expect(job.state).toBe('DEAD_LETTER');
    return job;
  });

/** Keeps bulk notices waiting at Solapi until the result is called. */
function holdAnnouncements() {
  const { open, opened } = gate();
  const held = { requests: 0, release: open };
  solapi.onSend = ([first]) =>
    first.kakaoOptions.templateId.includes('announcement') && (held.requests += 1) && opened;
  return held;
}

describe('the inbox', () => {
  it('gets a paid order, at no cost in jobs for a customer with no address', async () => {
    const buyer = shop.customer();
    const order = await buy(buyer, [await shop.addProduct({ name: '운동화' }), await shop.addProduct()]);
    expect(await noticeOf(buyer, 'order_paid')).toMatchObject({
      title: '결제가 완료되었습니다',
      body: `결제 금액: ₩20,000\n상품: 운동화 외 1건\n주문번호: ${order.id}`,
      orderId: order.id,
      data: { amount: 20_000, currency: 'KRW' },
      readAt: null,
    });
    expect(await shop.database.query("SELECT id FROM jobs WHERE kind LIKE 'notice%'")).toEqual([]);

    await ok(buyer.put('/v1/me', { locale: 'en' }));
    expect((await noticeOf(buyer, 'order_paid')).body).toContain('Items: 운동화 and 1 more');
  });

  it("follows an order's life, with one notice for each step", async () => {
    const buyer = await person({ locale: 'en' });
    const [shoe, sock] = [await shop.addProduct(), await shop.addProduct({ name: 'Sock', price: 2000 })];
    const { id } = await buy(buyer, [shoe, sock], 3);
    const staff = (path: string, body?: object) => ok(shop.staff.post(`/v1/admin/${path}`, body));
    const claim = (type: string) =>
      ok(
        buyer.post(`/v1/orders/${id}/claims`, {
          type,
          items: [{ productId: shoe.id, quantity: 1 }],
          reason: 'Small',
        }),
      );

    await ok(buyer.post(`/v1/orders/${id}/cancel`, { items: [{ productId: sock.id, quantity: 3 }] }));
    expect((await noticeOf(buyer, 'order_cancelled')).body).toContain(
      'To be refunded: ₩6,000\nItems: Sock\n',
    );
    expect((await noticeOf(buyer, 'order_refunded')).body).toContain('Refunded: ₩6,000');
    const shipment = await staff(`orders/${id}/shipments`, { carrier: 'Hanjin', trackingNumber: '4242' });
    await staff(`shipments/${shipment.id}/deliver`);
    await ok(buyer.post(`/v1/claims/${(await claim('exchange')).id}/withdraw`));
    await staff(`claims/${(await claim('exchange')).id}/reject`, { reason: 'Worn' });
    const returned = await claim('return');
    await staff(`claims/${returned.id}/approve`);
    await staff(`claims/${returned.id}/book-pickup`, { carrier: 'Hanjin', date: '2031-03-02' });
    await staff(`claims/${returned.id}/receive`, { restock: true });
    await shop.idle();

    const notices = (await inbox(buyer)).filter(({ type }) => type !== 'chat_room_opened').reverse();
    expect(notices.map(({ type }) => type)).toEqual([
      'order_paid',
      'order_cancelled',
      'order_refunded',
      'order_shipped',
      'order_delivered',
      'exchange_withdrawn',
      'claim_rejected',
      'return_requested',
      'pickup_booked',
      'return_received',
      'return_completed',
      'order_refunded',
    ]);
    expect(notices[3].body).toContain('Carrier: Hanjin\nTracking number: 4242\nItems: Trail shoe\n');
    expect(notices[8].body).toContain(
      'Date: March 2, 2031\nCarrier: Hanjin\nTracking number: to be confirmed',
    );
    const mailed = smtp.mailsTo(buyer.email).map(({ subject, text }) => `${subject} ${text.trim()}`);
    expect(mailed.sort()).toEqual((await inbox(buyer)).map(({ title, body }) => `${title} ${body}`).sort());
    expect(JSON.stringify(mailed)).not.toMatch(/undefined|#\{/);
  });

  it("gives a coupon's expiry in the shop's time zone", async () => {
    const buyer = shop.customer();
    const campaign = {
      name: '첫 구매',
      quantity: 1,
      discount: { type: 'fixed', amount: 1000 },
      expiresAt: '2041-01-01T15:00:00Z',
    };
    const { id } = await ok(shop.staff.post('/v1/admin/coupon-campaigns', campaign));
    await ok(buyer.post(`/v1/coupon-campaigns/${id}/requests`));
    expect((await noticeOf(buyer, 'coupon_issued')).body).toMatch(
      /^쿠폰: 첫 구매\n사용 기한: 2041년 1월 2일 \S+ 12:00$/,
    );
  });

  it('tells of a chat room, a reply from staff and a comment by someone else', async () => {
    const [buyer, product] = [shop.customer(), await shop.addProduct({ name: MARKUP })];
    await buy(buyer, [product]);
    const { roomId } = (await noticeOf(buyer, 'chat_room_opened')).data;
    await ok(buyer.post(`/v1/chat/rooms/${roomId}/messages`, { text: 'When?' }));
    await ok(shop.staff.post(`/v1/chat/rooms/${roomId}/messages`, { text: 'Today.' }));
    const review = await ok(buyer.post(`/v1/products/${product.id}/reviews`, { rating: 5, text: 'Good' }));
    for (const commenter of [buyer, shop.customer()])
      await ok(commenter.post(`/v1/reviews/${review.id}/comments`, { text: 'Yes' }));
    await shop.idle();

    expect(await noticeOf(buyer, 'staff_replied')).toMatchObject({ data: { roomId } });
    expect(await noticeOf(buyer, 'review_commented')).toMatchObject({
      body: `상품: ${MARKUP}`,
      data: { reviewId: review.id },
    });
  });

  it('keeps every comment and reply of a burst, and mails only the first', async () => {
    const [buyer, product] = [await onlyEmail(), await shop.addProduct()];
    await buy(buyer, [product]);
    const { roomId } = (await noticeOf(buyer, 'chat_room_opened')).data;
    const review = await ok(buyer.post(`/v1/products/${product.id}/reviews`, { rating: 5, text: 'Good' }));
    const burst = async () => {
      await people(4, () => ok(shop.customer().post(`/v1/reviews/${review.id}/comments`, { text: 'Yes' })));
      await people(4, () => ok(shop.staff.post(`/v1/chat/rooms/${roomId}/messages`, { text: 'Today.' })));
      await shop.idle();
      const subjects = smtp.mailsTo(buyer.email).map(({ subject }) => subject);
      return ['댓글', '새 메시지'].map((word) => subjects.filter((subject) => subject.includes(word)).length);
    };

    expect(await burst()).toEqual([1, 1]);
    expect(await burst()).toEqual([1, 1]);
    await ok(buyer.post('/v1/me/notifications/read'));
    expect(await burst()).toEqual([1, 2]);
    expect((await inbox(buyer)).filter(({ type }) => type === 'review_commented')).toHaveLength(12);
  });

  it('pages, counts and marks what is read, for its owner alone', async () => {
    const [reader, other] = [shop.customer(), shop.customer()];
    for (const title of ['a', 'b', 'c', 'd']) await announce([reader], { title });
    const unread = async () => (await inbox(reader, 'unread=true')).map(({ title }) => title);
    const first = await ok(reader.get('/v1/me/notifications?limit=3'));
    const [d, , b] = first.items;
    expect(await inbox(reader, `cursor=${first.nextCursor}`)).toMatchObject([{ title: 'a' }]);

    expect((await other.post(`/v1/me/notifications/${d.id}/read`)).status).toBe(404);
    await ok(other.post('/v1/me/notifications/read'));
    expect(await inbox(other)).toEqual([]);
    expect(await ok(reader.get('/v1/me/notifications/unread'))).toEqual({ unread: 4 });

    await ok(reader.post('/v1/me/notifications/read', { upTo: b.id }));
    expect(await unread()).toEqual(['d', 'c']);
    for (const _ of [1, 2]) await ok(reader.post(`/v1/me/notifications/${d.id}/read`));
    expect(await unread()).toEqual(['c']);
    await ok(reader.post('/v1/me/notifications/read'));
    expect(await ok(reader.get('/v1/me/notifications/unread'))).toEqual({ unread: 0 });
  });
});

describe('channels', () => {
  it('are those that the customer chose, in their language, to the number as Solapi wants it', async () => {
    const product = await shop.addProduct();
    const [mail, kakao, noKakao] = [await onlyEmail(), await onlyAlimtalk(), await onlyAlimtalk()];
    const abroad = await person({ locale: 'en', phone: '+1 (202) 555-0142' });
    solapi.withoutKakao.add(noKakao.phone);
    await Promise.all([mail, kakao, noKakao, abroad].map((buyer) => buy(buyer, [product])));
    await shop.idle();

    const { title, body } = await noticeOf(kakao, 'order_paid');
    expect(solapi.messagesTo(kakao.phone)).toMatchObject([
      { type: 'ATA', country: '82', text: `${title}\n\n${body}` },
    ]);
    expect(solapi.messagesTo(noKakao.phone)).toMatchObject([{ type: 'LMS' }]);
    expect(solapi.messagesTo('2025550142')).toMatchObject([
      { country: '1', text: expect.stringMatching(/^Your order is paid/) },
    ]);
    expect(smtp.mailsTo(mail.email).filter(({ subject }) => subject === title)).toHaveLength(1);
    expect([solapi.messagesTo(mail.phone), smtp.mailsTo(kakao.email)]).toEqual([[], []]);
  });

  it('keep markup and placeholders as text, up to the longest notice', async () => {
    const reader = await person();
    const text = `${MARKUP}\r\n.\r\nBcc: other@example.com\n`.padEnd(800, '가');
    const title = MARKUP.padEnd(100, '나');
    await expectProgress(await announce([reader], { title, text }), {
      status: 'done',
      deliveries: { sent: 2 },
    });

    const body = `고객님께 안내드립니다.\n\n${text}`;
    expect(await inbox(reader)).toMatchObject([{ title, body }]);
    expect(smtp.mailsTo(reader.email)).toMatchObject([{ to: [reader.email], subject: title, html: false }]);
    expect(smtp.mailsTo(reader.email)[0]!.text.trim()).toBe(body.replaceAll('\r', ''));
    expect(solapi.messagesTo(reader.phone)).toMatchObject([
      { text: `${title}\n\n${body}`.replaceAll('#{', '# {') },
    ]);
  });

  it('send two notices to one number in the same request', async () => {
    const first = await onlyAlimtalk();
    const second = await person({ phone: first.phone, notices: { email: false } });
    await expectProgress(await announce([first, second]), { status: 'done', deliveries: { sent: 2 } });
    expect(solapi.messagesTo(first.phone)).toHaveLength(2);
  });
});

describe('failures', () => {
  it('of mail are retried if they may pass, and stored with a cause that names nobody', async () => {
    const [busy, gone] = [await onlyEmail(), await onlyEmail()];
    smtp.refuse(busy.email, 451, 451);
    smtp.refuse(gone.email, 550);
    await announce([busy, gone]);
    await expectDeliveries(busy, { status: 'sent', attempts: 3, cause: null });
    await expectDeliveries(gone, {
      status: 'failed',
      attempts: 1,
      cause: 'The mail server answered 550 to RCPT TO.',
    });
    expect([smtp.mailsTo(busy.email).length, smtp.mailsTo(gone.email).length]).toEqual([1, 0]);
  });

  it('inside a 200 from Solapi touch only their own messages', async () => {
    const [fine, poor, blocked] = await people(3, onlyAlimtalk);
    solapi.refuse(poor!.phone, '1030');
    solapi.refuse(blocked!.phone, '1061');
    solapi.sends.length = 0;
    await expectProgress(await announce([fine!, poor!, blocked!]), {
      status: 'done',
      deliveries: { total: 3, sent: 2, failed: 1 },
    });

    expect(solapi.sends).toEqual([3, 1]);
    await expectDeliveries(fine!, { attempts: 1, providerId: solapi.messagesTo(fine!.phone)[0]!.messageId });
    await expectDeliveries(poor!, { status: 'sent', attempts: 2 });
    await expectDeliveries(blocked!, {
      status: 'failed',
      cause: 'Solapi refused the message with 1061: the recipient opted out.',
    });
  });

  it("send nothing twice when Solapi's answer is lost", async () => {
    const readers = await people(5, onlyAlimtalk);
    solapi.refuse(readers[0]!.phone, '1024');
    solapi.faults.push(503, 'lose');
    solapi.sends.length = 0;
    await expectProgress(await announce(readers), { status: 'done', deliveries: { sent: 5 } });
    expect(solapi.sends).toEqual([5, 5, 1]);
    expect(readers.map(({ phone }) => solapi.messagesTo(phone).length)).toEqual([1, 1, 1, 1, 1]);
  });

  it("count no attempt when Solapi's rate limit is hit", async () => {
    const reader = await onlyAlimtalk();
    solapi.faults.push(429);
    await announce([reader]);
    await expectDeliveries(reader, { status: 'sent', attempts: 1 });
    expect(solapi.faults).toEqual([]);
  });

  it('end as a dead letter, which staff can retry', async () => {
    const reader = await onlyAlimtalk();
    solapi.faults.push(...Array(ATTEMPTS).fill(500));
    const bulk = await announce([reader]);
    const entry = await expectDeliveries(reader, {
      status: 'failed',
      attempts: ATTEMPTS,
      cause: 'Solapi answered 500 InternalError.',
    });
    const job = await deadLetterOf(entry);
    expect(JSON.stringify(job) + shop.instances[0]!.log.join()).not.toContain(reader.phone);

    await ok(shop.staff.post(`/v1/admin/failures/${job.id}/retry`));
    await expectProgress(bulk, { status: 'done', deliveries: { sent: 1, failed: 0 } });
    expect(solapi.messagesTo(reader.phone)).toHaveLength(1);
  });

  it('are sent once when staff both resend and retry, and not at all when they discard', async () => {
    const [resent, dropped] = await people(2, onlyEmail);
    for (const { email } of [resent!, dropped!]) smtp.refuse(email, ...Array(ATTEMPTS).fill(451));
    await announce([resent!, dropped!]);
    const entry = await expectDeliveries(resent!, { status: 'failed' });
    const job = await deadLetterOf(entry);
    await ok(resend(entry));
    await ok(shop.staff.post(`/v1/admin/failures/${job.id}/retry`));
    const other = await deadLetterOf(await expectDeliveries(dropped!, { status: 'failed' }));
    await ok(shop.staff.post(`/v1/admin/failures/${other.id}/discard`));
    await shop.idle();

    await expectDeliveries(dropped!, { status: 'failed', jobId: null });
    expect([smtp.mailsTo(resent!.email).length, smtp.mailsTo(dropped!.email).length]).toEqual([1, 0]);
  });
});

describe('the history', () => {
  it('is searched by customer, order, bulk notice, type, channel and status', async () => {
    const [buyer, gone] = [await onlyAlimtalk(), await onlyEmail()];
    const order = await buy(buyer, [await shop.addProduct()]);
    smtp.refuse(gone.email, 550);
    const bulk = await announce([buyer, gone]);
    await shop.idle();
    const found = async (query: string) =>
      (await history(query)).items.map(({ customerId, type }) => [customerId, type]);

    expect(await found(`orderId=${order.id}&type=order_paid`)).toEqual([[buyer.id, 'order_paid']]);
    expect(await found(`bulkId=${bulk.id}&channel=alimtalk`)).toEqual([[buyer.id, 'announcement']]);
    expect(await found('status=failed&limit=1')).toEqual([[gone.id, 'announcement']]);
    for (const query of [
      'orderId=unknown',
      `customerId=${gone.id}&status=sent`,
      `bulkId=${bulk.id}&status=failed&channel=alimtalk`,
    ])
      expect(await found(query)).toEqual([]);
    const { nextCursor } = await history(`bulkId=${bulk.id}&limit=1`);
    expect(await found(`bulkId=${bulk.id}&cursor=${nextCursor}`)).toEqual([[buyer.id, 'announcement']]);
  });

  it("resends once for each key, to the customer's present address", async () => {
    const reader = await onlyEmail();
    await announce([reader]);
    const entry = await expectDeliveries(reader, { status: 'sent' });
    await ok(reader.put('/v1/me', { email: 'moved@example.com' }));
    const answers = await Promise.all([1, 2, 3].map(() => resend(entry, {}, 'once')));
    expect(answers.map(({ status }) => status)).toEqual([202, 202, 202]);
    await shop.idle();

    await expectDeliveries(reader, { status: 'sent', resends: 1 });
    expect(smtp.mailsTo('moved@example.com')).toMatchObject([{ messageId: `<${entry.id}.1@shop.example>` }]);
    expect(await inbox(reader)).toHaveLength(1);
    expect(await resend(entry, { channel: 'alimtalk' })).toMatchObject({
      status: 409,
      body: { code: 'unreachable' },
    });
    expect((await resend({ id: 'unknown' })).status).toBe(404);
  });

  it('does not double a delivery that is under way', async () => {
    const reader = await onlyAlimtalk();
    const held = holdAnnouncements();
    await announce([reader]);
    await ok(resend(await expectDeliveries(reader, { status: 'pending' })));
    held.release();
    await shop.idle();
    expect(solapi.messagesTo(reader.phone)).toHaveLength(1);
  });

  it('looks through a bounded stretch for each page, and its cursor goes on from there', async () => {
    const prefix = firstIdAt(Date.now() - DAY_MS);
    const rows = Array.from({ length: 20_100 }, (_, n) => [
      prefix + (100_000 + n),
      'many',
      n ? 'order_delivered' : 'staff_replied',
      '{}',
      new Date(),
    ]);
    await shop.database.query('INSERT INTO notices (id, customer_id, type, facts, created_at) VALUES ?', [
      rows,
    ]);

    const query = 'customerId=many&type=staff_replied';
    const { items, nextCursor } = await history(query);
    expect(items).toEqual([]);
    expect(await history(`${query}&cursor=${nextCursor}`)).toMatchObject({
      items: [{ id: `${prefix}100000` }],
      nextCursor: null,
    });
    expect(await ok(shop.customer('many').get('/v1/me/notifications/unread'))).toEqual({ unread: 1000 });
  });
});

describe('a bulk notice', () => {
  it.each([
    ['title', { title: ' ' }],
    ['title', { title: 'Delay\r\nBcc: other@example.com' }],
    ['title', { title: 'x'.repeat(101) }],
    ['text', { text: '' }],
    ['text', { text: 'x'.repeat(801) }],
    ['text', { text: 'a\0b' }],
    ['productId', { productId: 'both' }],
    ['productId', { customerIds: undefined }],
    ['customerIds', { customerIds: Array(1001).fill('x') }],
  ])('is refused for a bad %s', async (field, fields) => {
    expect(await postBulk({ customerIds: ['x'], ...fields })).toMatchObject({
      status: 400,
      body: { errors: [{ field }] },
    });
  });

  it('reaches each buyer of a product once, on the channels that staff chose', async () => {
    const product = await shop.addProduct();
    const [twice, cancelled, unpaid] = await people(3, () => person());
    const noProfile = shop.customer();
    for (const buyer of [twice!, twice!, noProfile]) await buy(buyer, [product]);
    await ok(cancelled!.post(`/v1/orders/${(await buy(cancelled!, [product])).id}/cancel`, {}));
    await ok(unpaid!.post('/v1/orders', { items: [{ productId: product.id, quantity: 1 }] }));

    const send = () => ok(postBulk({ productId: product.id, channels: ['email'] }, 'delay'));
    const [bulk, repeat] = await Promise.all([send(), send()]);
    expect(repeat.id).toBe(bulk.id);
    await expectProgress(bulk, { status: 'done', recipients: 2, deliveries: { total: 1, sent: 1 } });
    await noticeOf(noProfile, 'announcement');
    await expectDeliveries(twice!, { channel: 'email', status: 'sent' });
    expect(await ok(shop.staff.post(`/v1/admin/bulk-notices/${bulk.id}/cancel`))).toMatchObject({
      status: 'done',
    });
    expect((await ok(shop.staff.get('/v1/admin/bulk-notices'))).items[0].id).toBe(bulk.id);
    expect((await postBulk({ productId: 'unknown' })).status).toBe(404);
  });

  it('keeps to its rate', async () => {
    const readers = await people(20, onlyEmail);
    const start = performance.now();
    await expectProgress(await announce(readers), { status: 'done', deliveries: { sent: 20 } });
    // 19 gaps of 50 ms, less the quarter second that may go in a burst.
    expect(performance.now() - start).toBeGreaterThan(690);
  });

  it('holds up no order notice, and skips whoever was cancelled, erased or opted out while it waited', async () => {
    const [blocker, buyer, cancelled, erased, optedOut] = await people(5, onlyAlimtalk);
    await expectProgress(await announce([erased!]), { status: 'done' });
    const held = holdAnnouncements();
    await Promise.all([announce([blocker!]), announce([blocker!])]);
    await eventually(() => expect(held.requests).toBe(2));
    const [stopped, waiting] = [await announce([cancelled!]), await announce([erased!, optedOut!])];

    await buy(buyer!, [await shop.addProduct()]);
    await eventually(() => expect(solapi.messagesTo(buyer!.phone)).toHaveLength(1));
    await expectProgress(waiting, { status: 'sending', deliveries: { pending: 2 } });

    await ok(shop.staff.post(`/v1/admin/bulk-notices/${stopped.id}/cancel`));
    await ok(erased!.delete('/v1/me'));
    await ok(optedOut!.put('/v1/me', { notices: { alimtalk: false } }));
    held.release();
    await expectProgress(stopped, { status: 'cancelled', deliveries: { pending: 0, skipped: 1 } });
    await expectProgress(waiting, { status: 'done', deliveries: { skipped: 2 } });
    expect([cancelled!, erased!, optedOut!].map(({ phone }) => solapi.messagesTo(phone).length)).toEqual([
      0, 1, 0,
    ]);

    expect(await inbox(erased!)).toEqual([]);
    expect((await history(`bulkId=${waiting.id}`)).items).toMatchObject([{ customerId: optedOut!.id }]);
    const { messageId } = solapi.messagesTo(erased!.phone)[0]!;
    expect(
      await shop.database.query('SELECT 1 FROM notice_deliveries WHERE provider_id = ?', [messageId]),
    ).toEqual([]);
  });
});

test('the audit passes after all of that, and sees a lost notice, a lost job and a wrong count', async () => {
  await shop.idle();
  expect(await ok(shop.staff.get('/v1/admin/audit'))).toMatchObject({ ok: true, violations: [] });

  await shop.database.query("DELETE FROM notices WHERE type = 'order_paid' LIMIT 1");
  await shop.database.query(
    "UPDATE notice_deliveries SET status = 'pending' WHERE status = 'skipped' LIMIT 1",
  );
  const { stdout } = await shop.cli(['audit']);
  for (const name of ['order_notices', 'notice_jobs', 'bulk_notice_counts']) expect(stdout).toContain(name);
});
