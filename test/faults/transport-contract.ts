import { Controller } from '@nestjs/common';
import { newId, Unavailable } from '@openrun/database';
import { Consumes, Jobs, LossyEvents, PermanentFailure, Transport } from '@openrun/messaging';
import { eventually } from '../support/eventually.js';
import { writeToOutbox } from '../support/outbox.js';
import {
  expectCount,
  expectDrained,
  expectEffects,
  expectJob,
  gate,
  Noted,
  notes,
  range,
  Rig,
} from '../support/rig.js';

/** A message as another producer would write it. */
export function cloudEvent(key: string, value, headers = {}) {
  const attributes = { ce_id: newId(), ce_type: Noted.type, ce_time: new Date().toISOString() };
  return { topic: 'notes', key, value, headers: { ...attributes, ...headers } };
}

const noteMessage = (key: string, n: number, headers = {}) =>
  cloudEvent(key, JSON.stringify({ key, n }), headers);

const PARKED = "JSON_VALUE(payload, '$.consumer') = 'recorder' AND JSON_VALUE(payload, '$.key') = ?";

/** What a consumer may rely on, whichever transport carries its events. */
export function describeTransport(EVENT_TRANSPORT: 'direct' | 'kafka') {
  const witnessed: any[] = [];

  @Controller()
  class Witness {
    @Consumes('witness', 'all')
    async see(_tx, events) {
      witnessed.push(...events);
    }
  }

  describe(`the ${EVENT_TRANSPORT} transport`, () => {
    let rig: Rig;
    const send = (...messages) => rig.get(Transport).send(messages);

    beforeAll(async () => {
      rig = await Rig.open({ EVENT_TRANSPORT }, { controllers: [Witness] });
      await rig.publish(notes('first', 1));
      await expectEffects(rig, 'first', 1);
    });
    afterEach(() => {
      rig.onNotes = undefined;
    });
    afterAll(() => rig.close());

    test('gives every consumer the id, time, trace and data that were published', async () => {
      const traceparent = '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01';
      const [published] = await rig.run(async (tx) => {
        tx.publish(Noted, { key: '열쇠 🔑', n: 0, padding: `'"\\\u0000?` }, { traceparent });
        return tx.events;
      });
      await expectEffects(rig, '열쇠 🔑', 1);
      await eventually(() => expect(witnessed).toContainEqual(published));
    });

    test('keeps the order of each key over many transactions', async () => {
      const keys = range(8).map((index) => `ordered-${index}`);
      await Promise.all(
        keys.map(async (key) => {
          for (const n of range(20)) await rig.publish([{ key, n }]);
        }),
      );
      for (const key of keys) await expectEffects(rig, key, 20);
    });

    test('delivers an event that commits after a later outbox id was relayed', async () => {
      const slow = await rig.database.pool.getConnection();
      await slow.query('BEGIN');
      await writeToOutbox(slow, [
        { type: Noted.type, topic: 'notes', key: 'slow', data: { key: 'slow', n: 0 } },
      ]);
      await rig.publish(notes('quick', 1));
      await expectEffects(rig, 'quick', 1);
      await expectCount(rig, 'outbox', 0);

      await slow.query('COMMIT');
      slow.release();
      await expectEffects(rig, 'slow', 1);
    });

    test('delivers 200 events of 10 KB on one key in order', async () => {
      await rig.publish(notes('large', 200, { padding: '가'.repeat(3400) }));
      await expectEffects(rig, 'large', 200);
    });

    test('applies a repeated event once, within a batch or across batches', async () => {
      const repeated = noteMessage('repeated', 0);
      await send(repeated, repeated);
      await send(repeated, noteMessage('repeated', 1));
      await expectEffects(rig, 'repeated', 2);
    });

    test('makes invalid JSON one dead letter with its bytes, skips an unknown type, and handles the next', async () => {
      const bytes = Buffer.from([0x7b, 0xff, 0x00, 0xfe]);
      const broken = cloudEvent('mixed', bytes);
      await send(broken, cloudEvent('mixed', '{}', { ce_type: 'test.unknown' }), noteMessage('mixed', 0));
      await send(broken, noteMessage('mixed', 1));

      await expectEffects(rig, 'mixed', 2);
      const job = await expectJob(rig, PARKED, ['mixed']);
      expect(job).toMatchObject({ state: 'DEAD_LETTER', payload: { valueBase64: bytes.toString('base64') } });
    });

    test('parks the event that a handler throws a TypeError on, moves on, and applies it later', async () => {
      rig.onNotes = (_, batch) => {
        if (batch.some(({ n }) => n === 3)) throw new TypeError('A bug.');
      };
      await rig.publish(notes('buggy', 6));
      await eventually(async () => expect(await rig.effectsOf('buggy')).toEqual([0, 1, 2, 4, 5]));
      const { id, history } = await expectJob(rig, `${PARKED} AND state = 'DEAD_LETTER'`, ['buggy']);
      expect(history.map(({ error }) => error)).toEqual(Array(8).fill('TypeError: A bug.'));

      rig.onNotes = undefined;
      await rig.run((tx) => rig.get(Jobs).retry(tx, [id]));
      await eventually(async () => expect(await rig.effectsOf('buggy')).toEqual([0, 1, 2, 4, 5, 3]));
      await eventually(() => expect(witnessed.filter(({ data }) => data.key === 'buggy')).toHaveLength(6));
    });

    test("does not retry a handler's permanent failure", async () => {
      rig.onNotes = () => Promise.reject(new PermanentFailure('Never.'));
      await rig.publish(notes('hopeless', 1));
      expect(await expectJob(rig, PARKED, ['hopeless'])).toMatchObject({ state: 'DEAD_LETTER', runs: 0 });
    });

    test.each<[string, (tx) => unknown]>([
      ['loses its connection', (tx) => tx.query('KILL CONNECTION_ID()')],
      ['gets no connection', () => Promise.reject(new Unavailable('Busy.'))],
    ])('pauses and parks nothing while a consumer %s', async (key, fail) => {
      let tries = 0;
      rig.onNotes = (tx) => (tries += 1) <= 2 && fail(tx);
      await rig.publish(notes(key, 3));
      await expectEffects(rig, key, 3);
      expect(await rig.jobs(PARKED, [key])).toEqual([]);
    });

    test('leaves an event that is older than the inbox remembers to staff', async () => {
      await send(
        noteMessage('ancient', 0, { ce_time: new Date(Date.now() - 30 * 86_400_000).toISOString() }),
      );
      expect(await expectJob(rig, PARKED, ['ancient'])).toMatchObject({ state: 'DEAD_LETTER' });
      expect(await rig.effectsOf('ancient')).toEqual([]);
    });

    test('counts an event as outstanding until its consumer has committed', async () => {
      await expectDrained(rig);
      const [entered, released] = [gate(), gate()];
      rig.onNotes = () => (entered.open(), released.opened);
      await rig.publish(notes('outstanding', 1));
      await entered.opened;
      const [{ lag }] = (await rig.get(Transport).progress()).filter(({ name }) => name === 'recorder');
      expect(lag + (await rig.count('outbox'))).toBeGreaterThan(0);
      released.open();
      await expectDrained(rig);
      expect(await rig.effectsOf('outstanding')).toEqual([0]);
    });

    test('carries lossy events', async () => {
      await rig.get(LossyEvents).send(Noted, notes('lossy', 3));
      await expectEffects(rig, 'lossy', 3);
    });

    test('settles exactly the rows that it sent when outbox ids are above 2^53', async () => {
      await rig.database.query(`ALTER TABLE outbox AUTO_INCREMENT = ${2n ** 53n + 1n}`);
      // Too large for one batch, so a rounded id would settle a neighbour that was not yet sent.
      await rig.publish(notes('beyond', 21, { padding: 'x'.repeat(250_000) }));
      await expectEffects(rig, 'beyond', 21);
      await expectCount(rig, 'outbox', 0);
    });
  });
}
