import { jest } from '@jest/globals';
import { Database, newId } from '@openrun/database';
import { OrderShipped } from '@openrun/fulfilment';
import { OrderPaid, OrderPlaced } from '@openrun/orders';
import fc from 'fast-check';
import { range, Rig } from '../../../test/support/rig.js';
import { Message, Room } from './chat.entities.js';
import { Feed } from './feed.js';
import { FollowOrders } from './follow-orders.js';
import { ChatRoomOpened } from './index.js';
import { LiveChat } from './live-chat.js';

let rig: Rig;

beforeAll(async () => {
  rig = await Rig.open({}, { roles: ['api'], providers: [Feed] });
});
afterEach(() => jest.restoreAllMocks());
afterAll(() => rig.close());

const START = Date.UTC(2030, 0, 1);
const LIFE = [OrderPlaced, OrderPaid, OrderShipped];

/** The nth step of an order's life, which happened n seconds after it was placed. */
const step = (orderId: string, n: number) => ({
  id: newId(),
  definition: LIFE[n],
  time: new Date(START + n * 1000),
  data: { orderId, customerId: 'kim' },
});

function follow(events: any[]) {
  return rig.run(async (tx) => {
    const spies = ['ask', 'post'].map((method) => jest.spyOn(tx as any, method));
    await new FollowOrders(rig.get(Feed)).follow(tx, events);
    const opened = tx.events.filter(({ definition }) => definition === ChatRoomOpened).length;
    return { statements: spies.flatMap(({ mock }) => mock.calls).length, opened };
  });
}

test('placing orders takes two statements and paying five, for one order or five hundred', async () => {
  for (const count of [1, 500]) {
    const ids = range(count).map(() => newId());
    expect(await follow(ids.map((id) => step(id, 0)))).toEqual({ statements: 2, opened: count });
    expect(await follow(ids.map((id) => step(id, 1)))).toEqual({ statements: 5, opened: 0 });
  }
});

test("an order's events open one room and tell each step once, in any order, and in batches that race", async () => {
  const steps = range(6).map((n) => ({ order: n % 2, n: n >> 1 }));
  await fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray(steps, { minLength: 6 }),
      fc.array(fc.nat(2), { minLength: 6, maxLength: 6 }),
      async (arrivals, batchOf) => {
        const ids = [newId(), newId()];
        const events = arrivals.map(({ order, n }) => step(ids[order], n));
        const results = await Promise.all(
          range(3).map((batch) => follow(events.filter((_, n) => batchOf[n] === batch))),
        );
        expect(results.reduce((sum, { opened }) => sum + opened, 0)).toBe(2);

        const room = { lastSeq: 3, createdAt: new Date(START), lastActivityAt: new Date(START + 2000) };
        expect(await rig.get(Database).find(Room, ids)).toMatchObject([room, room]);
        for (const id of ids) {
          const messages = await rig.get(Database).find(Message, [id]);
          expect(messages.map(({ seq }) => seq).sort((a, b) => a - b)).toEqual([2, 3]);
          expect(new Set(messages.map((message) => message.step))).toEqual(
            new Set(['order.paid', 'order.shipped']),
          );
        }
      },
    ),
    { seed: 6, numRuns: 20 },
  );
});

test.each([1, 2000])(
  'a poll for %i streams is one statement, and two when there is a message',
  async (count) => {
    const database = rig.get(Database);
    const ids = range(count).map(() => newId());
    await follow(ids.map((id) => step(id, 0)));

    const sent: string[] = [];
    const stream = { send: (_, { roomId }) => sent.push(roomId), onClose() {} };
    let poll!: () => Promise<boolean>;
    const routines = { create: (_role, _name, work) => ((poll = work), { wake() {} }) };
    const live = new LiveChat(database, rig.get(Feed), { open: () => stream } as any, routines as any);
    for (const room of await database.find(Room, ids))
      live.watchRoom({} as any, room, { id: 'staff', role: 'staff', language: 'en' }, 1);
    while (await poll());

    const select = jest.spyOn(database, 'query');
    await poll();
    expect([select.mock.calls.length, sent]).toEqual([1, []]);

    await follow([step(ids[0], 1)]);
    select.mockClear();
    await poll();
    expect([select.mock.calls.length, sent]).toEqual([2, [ids[0]]]);
  },
);
