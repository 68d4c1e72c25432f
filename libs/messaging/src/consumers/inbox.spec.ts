import { eventIds, type ShopEvent } from '@openrun/database';
import fc from 'fast-check';
import { gate, range, Rig } from '../../../../test/support/rig.js';
import { Inbox } from './inbox.js';

let rig: Rig;

beforeAll(async () => {
  rig = await Rig.open({}, { roles: [] });
});
afterAll(() => rig.close());

/** Resolves to the ids that the attempt which committed was handed. */
function deliver(consumer: string, ids: string[], meanwhile = async () => {}) {
  return rig.run(async (tx) => {
    const applied: string[] = [];
    const events = ids.map((id) => ({ id }) as ShopEvent);
    await rig.get(Inbox).once(tx, consumer, events, (fresh) => {
      applied.push(...fresh.map(({ id }) => id));
      return meanwhile();
    });
    return applied;
  });
}

test('each id is applied at its first delivery and never again, however alike the ids are', async () => {
  const id = fc.string({
    unit: fc.constantFrom('0', '1', 'f', 'F', 'z', ' ', '🔑'),
    minLength: 1,
    maxLength: 3,
  });
  let run = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(fc.array(id, { minLength: 1 }), { maxLength: 6 }), async (batches) => {
      const consumer = `alike ${(run += 1)}`;
      const applied: string[] = [];
      for (const batch of batches) applied.push(...(await deliver(consumer, batch)));
      expect(applied).toEqual([...new Set(batches.flat())]);
    }),
    { seed: 11, numRuns: 40 },
  );
});

test.each([
  ['share an event, the later one applies only the rest', ['a1', 'a2'], ['a2', 'a3'], ['a1']],
  ['share only a row, each applies its own', ['a1', 'a2'], ['a3'], ['a1', 'a2']],
])('when two deliveries race and %s', async (name, slow, quick, left) => {
  const [entered, released] = [gate(), gate()];
  const later = deliver(name, slow, () => (entered.open(), released.opened));
  await entered.opened;
  const peer = await rig.addPeer({}, { roles: [] });
  const events = quick.map((id) => ({ id }) as ShopEvent);
  expect(await peer.run((tx) => peer.get(Inbox).once(tx, name, events, async () => {}))).toBe(quick.length);

  released.open();
  expect(await later).toEqual(left);
  expect(await deliver(name, [...slow, ...quick])).toEqual([]);
});

test("a transaction's events take a row for every sixteen", async () => {
  const source = eventIds();
  const ids = range(40).map(() => source.next().value);
  expect(await deliver('packed', ids)).toEqual(ids);
  expect(await rig.count("inbox WHERE consumer = 'packed'")).toBe(3);
});
