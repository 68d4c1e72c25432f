import { openStream } from '../support/event-stream.js';
import { eventually, ok, Shop, type Client } from '../support/index.js';

let shop: Shop;
let product: { id: string };
const opened: Awaited<ReturnType<typeof openStream>>[] = [];

beforeAll(async () => {
  shop = await Shop.prepare({ CUSTOMER_REQUESTS_PER_MINUTE: 100_000 });
  await shop.addInstance();
  await shop.addInstance({}, { roles: 'api' });
  product = await shop.addProduct({ stock: 10_000 });
});
afterEach(() => opened.splice(0).forEach((stream) => stream.close()));
afterAll(() => shop.close());

const from = (first: number, last: number) => Array.from({ length: last - first + 1 }, (_, n) => first + n);
const elsewhere = (client: Client) => client.on(shop.instances[1]);
const path = ({ id }, rest = '') => `/v1/chat/rooms/${id}${rest}`;
const say = (client: Client, room, text: string) => ok(client.post(path(room, '/messages'), { text }));
const seqsOf = ({ events }) => events.map(({ id }) => Number(id));
const place = (customer: Client, quantity = 1) =>
  ok(customer.post('/v1/orders', { items: [{ productId: product.id, quantity }] }));

async function openRoom(customer = shop.customer(), quantity = 1) {
  const order = await place(customer, quantity);
  return { customer, room: await eventually(() => ok(customer.get(path(order)))) };
}

async function all(client: Client, list: string) {
  const items: any[] = [];
  for (let cursor = ''; ;) {
    const page = await ok(client.get(list + cursor));
    items.push(...page.items);
    if (!page.nextCursor) return items;
    cursor = `&cursor=${page.nextCursor}`;
  }
}

const history = async (client: Client, room) =>
  (await all(client, path(room, '/messages?limit=7'))).reverse();

async function inbox(show: string, ...rooms) {
  const items = await all(shop.staff, `/v1/admin/chat/inbox?show=${show}&limit=2`);
  return items.filter(({ id }) => rooms.some((room) => room.id === id));
}

async function watch(client: Client, target, lastEventId?: number) {
  const stream = await openStream(client, typeof target === 'string' ? target : path(target, '/stream'), {
    lastEventId,
  });
  opened.push(stream);
  return stream;
}

describe('rooms', () => {
  test('open once for each order, and are listed by their latest activity', async () => {
    const customer = shop.customer();
    const orders: any[] = [];
    for (const _ of from(1, 3)) orders.unshift(await place(customer));
    await shop.idle();
    const list = () => all(customer, '/v1/chat/rooms?limit=2');
    expect(await list()).toMatchObject(orders.map(({ id }) => ({ orderId: id, unread: 1 })));

    await say(shop.staff, orders[2], 'Hello');
    expect((await list()).map(({ id }) => id)).toEqual([2, 0, 1].map((n) => orders[n].id));
  });

  test("tell an order's steps, in the reader's language", async () => {
    const { customer, room } = await openRoom(undefined, 2);
    const order = `/v1/orders/${room.orderId}`;
    await ok(customer.post(`${order}/payment`, { paymentKey: room.id }));
    await ok(customer.post(`${order}/cancel`, { items: [{ productId: product.id, quantity: 1 }] }));
    await shop.idle();
    const parcel = { carrier: 'Post', trackingNumber: '42' };
    const shipment = await ok(shop.staff.post(`/v1/admin/orders/${room.orderId}/shipments`, parcel));
    await ok(shop.staff.post(`/v1/admin/shipments/${shipment.id}/deliver`));
    const items = [{ productId: product.id, quantity: 1 }];
    await ok(customer.post(`${order}/claims`, { type: 'exchange', items, reason: 'Size' }));
    await shop.idle();

    expect(await history(customer, room)).toMatchObject([
      { seq: 1, sender: 'system', step: 'order.placed' },
      { seq: 2, step: 'order.paid', detail: { amount: 20_000 } },
      { seq: 3, step: 'order.cancelled', text: 'Part of your order was cancelled.' },
      { seq: 4, step: 'refund.succeeded', detail: { amount: 10_000 } },
      { seq: 5, step: 'order.shipped', text: 'A parcel is on its way: Post 42' },
      { seq: 6, step: 'order.delivered' },
      { seq: 7, step: 'claim.requested' },
    ]);
    const headers = { 'accept-language': 'ko-KR,en;q=0.5' };
    const korean = await ok(customer.get(path(room, '/messages?limit=1'), { headers }));
    expect(korean.items[0].text).toBe('교환 신청이 접수되었습니다.');
  });

  test('are not found by another customer', async () => {
    const { room } = await openRoom();
    const stranger = shop.customer();
    const answers = await Promise.all([
      stranger.get(path(room)),
      stranger.get(path(room, '/messages')),
      stranger.get(path(room, '/stream')),
      stranger.put(path(room, '/read')),
      stranger.post(path(room, '/messages'), { text: 'Hello' }),
      shop.staff.post(path({ id: 'none' }, '/messages'), { text: 'Hello' }),
    ]);
    expect(answers.map(({ body }) => body.code)).toEqual(answers.map(() => 'not_found'));
    expect((await ok(stranger.get('/v1/chat/rooms'))).items).toEqual([]);
  });
});

describe('messages', () => {
  test('that are resent with their key appear once, even at one moment on two instances', async () => {
    const { customer, room } = await openRoom();
    const send = (client: Client, text: string, key: string | null) =>
      client.post(path(room, '/messages'), { text }, { key });
    const answers = await Promise.all(
      from(1, 8).map((n) => ok(send(n % 2 ? customer : elsewhere(customer), 'Once', 'k'))),
    );
    expect(answers).toEqual(answers.map(() => answers[0]));
    expect((await send(customer, 'Another', 'k')).body.code).toBe('idempotency_key_reused');

    for (const _ of from(1, 2)) await ok(send(customer, 'No key', null));
    expect((await history(customer, room)).slice(1).map(({ text }) => text)).toEqual([
      'Once',
      'No key',
      'No key',
    ]);
  });

  test('keep markup as text, and are refused when empty or too long', async () => {
    const { customer, room } = await openRoom();
    const stream = await watch(customer, room);
    const texts = ['<img src=x onerror="a()"> \' ? 😀\n\nid: 9\ndata: {}', '가'.repeat(2000)];
    for (const text of texts) await say(customer, room, text);
    await eventually(() => expect(stream.events.map(({ data }) => data.text)).toEqual(texts));

    for (const text of ['', ' \n', 'x'.repeat(2001), 'a\0', 7]) {
      const { body } = await customer.post(path(room, '/messages'), { text });
      expect(body).toMatchObject({ status: 400, errors: [{ field: 'text' }] });
    }
    const cursor = Buffer.from('\0x\0y').toString('base64url');
    for (const list of ['/v1/chat/rooms', path(room, '/messages'), '/v1/admin/chat/inbox']) {
      for (const bad of [cursor, 'nonsense'])
        expect((await shop.staff.get(`${list}?cursor=${bad}`)).status).toBe(400);
    }
  });

  test('are unread until a mark passes them, and a mark never moves back', async () => {
    const { customer, room } = await openRoom();
    const mark = async (client: Client, body?: object) =>
      (await ok(client.put(path(room, '/read'), body))).unread;
    for (const text of ['One', 'Two']) await say(shop.staff, room, text);
    expect([await mark(customer, { seq: 2 }), await mark(customer, { seq: 1 })]).toEqual([1, 1]);
    expect(await mark(customer, { seq: 999 })).toBe(0);
    await say(shop.staff, room, 'Three');
    expect(await ok(customer.get(path(room)))).toMatchObject({ unread: 1, customerReadSeq: 3 });

    for (const text of ['Four', 'Five']) await say(customer, room, text);
    expect((await ok(customer.get(path(room)))).unread).toBe(0);
    expect([(await ok(shop.staff.get(path(room)))).unread, await mark(shop.staff)]).toEqual([2, 0]);
  });

  test('name the staff member only to staff', async () => {
    const { customer, room } = await openRoom();
    expect(await say(shop.staff, room, 'Hello')).toMatchObject({ sender: 'staff', staffId: 'staff' });
    expect((await history(customer, room))[1]).toMatchObject({ sender: 'staff', staffId: null });
  });

  test("lose their text when the room's customer is erased", async () => {
    const [{ customer, room }, other] = await Promise.all([openRoom(), openRoom()]);
    await say(shop.staff, room, 'Is it 1 Sample Road?');
    await say(customer, room, 'Yes, 1 Sample Road');
    await say(other.customer, other.room, 'Mine stays');
    await ok(customer.post(`/v1/orders/${room.orderId}/cancel`, {}));
    await ok(customer.delete('/v1/me'));

    expect((await history(shop.staff, room)).slice(1, 3).map(({ text }) => text)).toEqual([null, null]);
    expect(await inbox('all', room, other.room)).toMatchObject([{ lastMessage: { text: 'Mine stays' } }]);
  });
});

describe('the staff inbox', () => {
  test('holds a room from its first unanswered message until an answer, longest wait first', async () => {
    const [a, b, c, silent] = await Promise.all(from(1, 4).map(() => openRoom()));
    for (const { customer, room } of [a, b, c, a]) await say(customer, room, 'Where is it?');
    await ok(a.customer.post(`/v1/orders/${a.room.orderId}/payment`, { paymentKey: a.room.id }));
    await shop.idle();
    const rooms = [a, b, c, silent].map(({ room }) => room);
    expect(await inbox('awaiting', ...rooms)).toMatchObject([
      { id: a.room.id, unread: 2, lastMessage: { seq: 3 } },
      { id: b.room.id, unread: 1 },
      { id: c.room.id, customerId: c.customer.id },
    ]);

    await say(shop.staff, b.room, 'On its way');
    expect(await inbox('awaiting', ...rooms)).toMatchObject([{ id: a.room.id }, { id: c.room.id }]);
    expect(await inbox('all', ...rooms)).toMatchObject([
      { id: b.room.id, awaitingSince: null, unread: 0 },
      { id: a.room.id },
      { id: c.room.id },
    ]);
  });

  test('lets go of a room without an answer, unless the customer wrote again', async () => {
    const { customer, room } = await openRoom();
    const dismiss = ({ seq }) => shop.staff.post(`/v1/admin/chat/rooms/${room.id}/dismiss`, { seq });
    const [thanks, more] = [await say(customer, room, 'Thanks'), await say(customer, room, 'Also…')];
    expect((await dismiss(thanks)).body.code).toBe('new_message');
    expect((await dismiss(more)).status).toBe(204);
    expect(await inbox('awaiting', room)).toEqual([]);
  });

  test('tells its watchers on any instance when to read it again', async () => {
    const { customer, room } = await openRoom();
    const { events } = await watch(elsewhere(shop.staff), '/v1/admin/chat/inbox/stream');
    await eventually(() => expect(events).toMatchObject([{ event: 'inbox' }]));
    await say(customer, room, 'Hello');
    await eventually(() => expect(events.at(-1)!.data.roomIds).toContain(room.id));
  });

  test("tells open inboxes of an erased customer's rooms", async () => {
    const { customer, room } = await openRoom();
    await ok(customer.post(`/v1/orders/${room.orderId}/cancel`, {}));
    const { events } = await watch(elsewhere(shop.staff), '/v1/admin/chat/inbox/stream');
    await eventually(() => expect(events).toMatchObject([{ event: 'inbox' }]));
    await ok(customer.delete('/v1/me'));
    await eventually(() => expect(events.at(-1)!.data.roomIds).toContain(room.id));
  });
});

describe('a stream', () => {
  test("brings only new messages and order steps, from another instance, and none of another room's", async () => {
    const [{ customer, room }, other] = await Promise.all([openRoom(), openRoom()]);
    await say(customer, room, 'Before');
    const stream = await watch(elsewhere(customer), room);
    await watch(elsewhere(other.customer), other.room);
    await say(shop.staff, other.room, 'Not yours');
    const answer = await say(shop.staff, room, 'After');
    await ok(customer.post(`/v1/orders/${room.orderId}/payment`, { paymentKey: room.id }));
    await eventually(() =>
      expect(stream.events).toMatchObject([
        { id: '3', event: 'message', data: { ...answer, staffId: null } },
        { id: '4', data: { step: 'order.paid' } },
      ]),
    );
  });

  test('misses and repeats nothing while writers race and the reader hops between instances', async () => {
    const { customer, room } = await openRoom();
    const writers = [customer, shop.staff].flatMap((client) => [client, elsewhere(client)]);
    const steady = await watch(shop.staff, room, 0);
    const writing = Promise.all(
      writers.map(async (writer) => {
        for (const n of from(1, 25)) await say(writer, room, `Message ${n}`);
      }),
    );
    const seen: number[] = [];
    for (let hop = 0; seen.length < 101; hop += 1) {
      const stream = await watch(customer.on(shop.instances[hop % 2]), room, seen.at(-1) ?? 0);
      await eventually(() => expect(stream.events).not.toEqual([]));
      stream.close();
      seen.push(...seqsOf(stream));
    }
    await writing;

    expect(seen).toEqual(from(1, 101));
    const latecomer = await watch(customer, room, 0);
    for (const stream of [steady, latecomer]) await eventually(() => expect(seqsOf(stream)).toEqual(seen));
    expect(steady.events.map(({ data }) => data)).toEqual(await history(shop.staff, room));
  });

  test('that is not read is dropped, and its reader can then catch up', async () => {
    const { customer, room } = await openRoom();
    const slow = await watch(customer, room);
    const prompt = await watch(shop.staff, room);
    slow.pause();
    // 18 MB, which is past what the kernel's buffers take.
    const last = 3001;
    const text = '가'.repeat(2000);
    for (let seq = 2; seq <= last; seq += 100) {
      await shop.database.query(
        `INSERT INTO chat_messages (room_id, seq, sender, text, created_at)
         SELECT ?, seq, 'staff', ?, NOW() FROM JSON_TABLE(?, '$[*]' COLUMNS (seq INT PATH '$')) AS seqs`,
        [room.id, text, JSON.stringify(from(seq, seq + 98))],
      );
      await shop.database.query('UPDATE chat_rooms SET last_seq = ? WHERE id = ?', [seq + 98, room.id]);
      await say(shop.staff, room, text);
      await eventually(() => expect(prompt.events).toHaveLength(seq + 98));
    }

    slow.resume();
    await eventually(() => expect(slow.closed).toBe(true));
    const seen = seqsOf(slow);
    expect(seen.length).toBeLessThan(last - 1);
    while (seen.at(-1) !== last) {
      const again = await watch(customer, room, seen.at(-1));
      await eventually(() => expect(again.closed || seqsOf(again).at(-1) === last).toBe(true));
      seen.push(...seqsOf(again));
    }
    expect(seen).toEqual(from(2, last));
  });

  test('is refused an id that the room never gave, and past twenty for one customer', async () => {
    const { customer, room } = await openRoom();
    for (const id of ['2', '-1', 'x']) {
      const { body } = await customer.get(path(room, '/stream'), { headers: { 'last-event-id': id } });
      expect(body).toMatchObject({ status: 400, errors: [{ field: 'Last-Event-ID' }] });
    }
    const [first] = await Promise.all(from(1, 20).map(() => watch(customer, room)));
    expect((await customer.get(path(room, '/stream'))).body.code).toBe('too_many_streams');
    first.close();
    await eventually(() => watch(customer, room));
  });
});

test('the audit passes after all of this, and sees each kind of damage', async () => {
  const rooms = await Promise.all(from(1, 3).map(() => openRoom()));
  const [lost, gapped, paid] = rooms.map(({ room }) => room);
  for (const text of ['One', 'Two']) await say(shop.staff, gapped, text);
  await ok(rooms[2].customer.post(`/v1/orders/${paid.id}/payment`, { paymentKey: paid.id }));
  await shop.idle();
  expect(await ok(shop.staff.get('/v1/admin/audit'))).toMatchObject({ ok: true, violations: [] });

  await shop.database.query("UPDATE chat_rooms SET id = 'stray' WHERE id = ?", [lost.id]);
  await shop.database.query('DELETE FROM chat_messages WHERE room_id = ? AND seq = 3', [gapped.id]);
  await shop.database.query("UPDATE chat_messages SET step = 'order.expired' WHERE room_id = ?", [paid.id]);
  const found = JSON.stringify((await shop.staff.get('/v1/admin/audit')).body.violations);
  for (const name of ['room_per_order', 'room_owners', 'sequences', 'payments_told_once', 'inbox'])
    expect(found).toContain(`chat_${name}`);
});
