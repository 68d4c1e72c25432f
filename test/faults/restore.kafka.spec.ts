import { Transport } from '@openrun/messaging';
import { eventually } from '../support/eventually.js';
import { expectCount, expectDrained, expectEffects, notes, Rig } from '../support/rig.js';

let rig: Rig;

afterAll(() => rig.close());

/** Copies every table, and returns the way to put the copies back. Nothing may be writing. */
async function backUp({ database }: Rig) {
  const tables = (await database.query('SHOW TABLES')).flatMap(Object.values);
  for (const table of tables) await database.query(`CREATE TABLE saved_${table} AS SELECT * FROM ${table}`);
  return async () => {
    for (const table of tables) {
      await database.query(`DELETE FROM ${table}`);
      await database.query(`INSERT INTO ${table} SELECT * FROM saved_${table}`);
    }
  };
}

test('a restored database leaves the old topics alone, and under a new prefix applies only what it holds', async () => {
  rig = await Rig.open({ EVENT_TRANSPORT: 'kafka' });
  await rig.publish(notes('applied', 3));
  await expectDrained(rig);
  await rig.stop();
  await rig.start({}, { roles: [] });
  await rig.publish(notes('waiting', 3));
  const restore = await backUp(rig);

  const peer = await rig.addPeer();
  await rig.publish(notes('read', 3));
  await expectDrained(rig);
  await peer.stop();
  await peer.start({}, { roles: ['relay'] });
  await rig.publish(notes('unread', 3));
  await expectCount(rig, 'outbox', 0);
  await Promise.all([peer.stop(), rig.stop()]);

  await restore();
  await rig.start();
  await rig.publish(notes('after', 3));
  await eventually(() => expect(rig.get(Transport).progress()).rejects.toThrow('set a new KAFKA_PREFIX'));
  await expect(rig.get(Transport).send([])).rejects.toThrow('restored from a backup');
  await rig.stop();

  await rig.start({ KAFKA_PREFIX: `${rig.database.name}-2` });
  await expectDrained(rig);
  for (const key of ['applied', 'waiting', 'after']) await expectEffects(rig, key, 3);
  expect(await rig.count('effects')).toBe(9);
}, 150_000);
