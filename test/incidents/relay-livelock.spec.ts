import { jest } from '@jest/globals';
import { Database, Pools } from '@openrun/database';
import { Outbox, Transport } from '@openrun/messaging';
import { eventually } from '../support/eventually.js';
import { expectCount, expectEffects, gate, notes, range, Rig } from '../support/rig.js';

let rig: Rig;

/** A broker may refuse a send, which is then rightly repeated. The incident is a repeat of what it took. */
let acknowledged = 0;

beforeAll(async () => {
  rig = await Rig.open({
    EVENT_TRANSPORT: process.env.EVENT_TRANSPORT,
    API_POOL_SIZE: 2,
    DATABASE_WAIT_MS: 60_000,
  });
  const transport = rig.get(Transport);
  const send = transport.send.bind(transport);
  transport.send = (messages) => send(messages).then(() => void (acknowledged += messages.length));
  await rig.publish(notes('first', 1));
  await expectEffects(rig, 'first', 1);
  await expectCount(rig, 'outbox', 0);
});
afterAll(() => rig.close());

test('with the API pool saturated, the backlog drains and events are sent once', async () => {
  const writer = await rig.addPeer({}, { roles: [] });
  const { open, opened } = gate();
  const requests = Promise.all(range(200).map(() => rig.run(() => opened)));
  const before = acknowledged;
  try {
    for (const index of range(50)) await writer.publish(notes(`key-${index}`, 100));
    await expectCount(rig, 'outbox', 0);
    await expectCount(rig, "effects WHERE note_key LIKE 'key-%'", 5000);
    expect(rig.get(Pools).use()).toContainEqual({ name: 'api', size: 2, inUse: 2, waiting: 198 });
    expect((acknowledged - before) / 5000).toBeLessThanOrEqual(1.01);
  } finally {
    open();
    await requests;
  }
});

test('while settling fails, the relay retries the settling and does not resend the batch', async () => {
  await rig.database.query(
    "CREATE TRIGGER no_settling BEFORE DELETE ON outbox FOR EACH ROW SIGNAL SQLSTATE '45000'",
  );
  const execute = jest.spyOn(rig.get(Database), 'execute');
  const before = acknowledged;
  await rig.publish(notes('unsettled', 1000));
  await eventually(() => {
    const tries = execute.mock.calls.filter(([statement]) => statement.startsWith('DELETE outbox'));
    expect(tries.length).toBeGreaterThanOrEqual(4);
  });
  expect(await rig.get(Outbox).backlog()).toMatchObject({ pending: 1000 });

  await rig.database.query('DROP TRIGGER no_settling');
  await expectCount(rig, 'outbox', 0);
  await expectEffects(rig, 'unsettled', 1000);
  expect(acknowledged - before).toBe(1000);
});
