import { setTimeout as sleep } from 'node:timers/promises';
import { Controller } from '@nestjs/common';
import { Transactions } from '@openrun/database';
import { Consumes, JobRunner, Jobs, Outbox, Transport } from '@openrun/messaging';
import { eventually } from '../support/eventually.js';
import { describeTopic, TOPIC, withAdmin } from '../support/kafka.js';
import { expectCount, expectDrained, expectEffects, expectJob, Noted, notes, Rig } from '../support/rig.js';
import { cloudEvent, describeTransport } from './transport-contract.js';

const brokers = process.env.KAFKA_BROKERS!;
const rigs: Rig[] = [];

async function open(settings = {}, options = {}) {
  const rig = await Rig.open({ EVENT_TRANSPORT: 'kafka', ...settings }, options);
  rigs.push(rig);
  return { rig, topic: `${rig.database.name}.notes`, groupId: `${rig.database.name}.recorder` };
}

afterAll(() => Promise.all(rigs.map((rig) => rig.close())));

describeTransport('kafka');

describe('Kafka', () => {
  test.concurrent(
    'a handler that is slower than the session timeout keeps its place in the group',
    async () => {
      // The shortest session that a broker allows by default.
      const { rig, groupId } = await open({ KAFKA_SESSION_TIMEOUT_MS: 6000 });
      const members = async () => {
        const { groups } = await withAdmin(brokers, (admin) => admin.describeGroups([groupId]));
        return groups[0].members.map(({ memberId }) => memberId);
      };
      const seen: string[][] = [];
      rig.onNotes = async () => {
        seen.push(await members());
        await sleep(8000);
        seen.push(await members());
      };
      await rig.publish(notes('slow', 1));
      await expectDrained(rig);

      const [member] = await members();
      expect(seen).toEqual([[member], [member]]);
      expect(await rig.effectsOf('slow')).toEqual([0]);
    },
  );

  test.concurrent('topics are created with the stated partitions, replication and retention', async () => {
    const settings = { KAFKA_PARTITIONS: 5, KAFKA_REPLICATION: 1, KAFKA_RETENTION_DAYS: 3 };
    const { rig, topic } = await open(settings, { roles: ['relay'] });
    await rig.publish(notes('created', 1));
    await expectCount(rig, 'outbox', 0);

    const { partitions, config } = await describeTopic(brokers, topic);
    expect(partitions.map(({ replicas }) => replicas.length)).toEqual([1, 1, 1, 1, 1]);
    expect(config).toMatchObject({
      'retention.ms': '259200000',
      'min.insync.replicas': '1',
      'flush.messages': '1',
    });
  });

  test.concurrent('a topic that only a newer instance knows is created on its first event', async () => {
    const { rig } = await open({}, { roles: [] });
    await eventually(() => rig.get(Transport).send([{ ...cloudEvent('new', '{}'), topic: 'newer' }]));
    // The other partitions may still be finding their leader.
    const offsets = await eventually(() =>
      withAdmin(brokers, (admin) => admin.fetchTopicOffsets(`${rig.database.name}.newer`)),
    );
    expect(offsets.some(({ high }) => high !== '0')).toBe(true);
  });

  test.concurrent(
    'events from before a group first starts take effect once, also after its offsets are reset',
    async () => {
      const { rig, topic, groupId } = await open({}, { roles: ['relay'] });
      await rig.publish(notes('early', 50));
      await expectCount(rig, 'outbox', 0);

      const consumer = await rig.addPeer({}, { roles: ['consumers'] });
      await expectDrained(rig);
      expect(await rig.effectsOf('early')).toHaveLength(50);
      await consumer.stop();

      await eventually(() =>
        withAdmin(brokers, (admin) => admin.resetOffsets({ groupId, topic, earliest: true })),
      );
      expect((await rig.get(Transport).progress())[0].lag).toBeGreaterThanOrEqual(50);
      await consumer.start({}, { roles: ['consumers'] });
      await expectDrained(rig);
      await expectEffects(rig, 'early', 50);
    },
  );

  test.concurrent(
    'an event that the broker refuses holds back only its key, until it is retried or discarded',
    async () => {
      const { rig, topic } = await open();
      const limitTo = (bytes: number) =>
        withAdmin(brokers, (admin) =>
          admin.alterConfigs({
            validateOnly: false,
            resources: [
              { type: TOPIC, name: topic, configEntries: [{ name: 'max.message.bytes', value: `${bytes}` }] },
            ],
          }),
        );
      const expectLimit = async (bytes: number) => {
        await eventually(() => limitTo(bytes));
        await eventually(async () =>
          expect((await describeTopic(brokers, topic)).config['max.message.bytes']).toBe(`${bytes}`),
        );
      };
      const withLargeSecond = (key: string) =>
        notes(key, 3).map((note) => (note.n === 1 ? { ...note, padding: 'x'.repeat(200_000) } : note));
      const heldJob = (key: string) =>
        expectJob(rig, "state = 'DEAD_LETTER' AND JSON_VALUE(payload, '$.key') = ?", [key]);

      await expectLimit(100_000);
      await rig.publish([
        ...withLargeSecond('retried'),
        ...withLargeSecond('discarded'),
        ...notes('free', 200, { padding: 'x'.repeat(10_000) }),
      ]);
      await expectEffects(rig, 'free', 200);
      await expectEffects(rig, 'retried', 1);
      await eventually(async () =>
        expect(await rig.get(Outbox).backlog()).toMatchObject({ pending: 4, heldKeys: 2 }),
      );

      const [retried, discarded] = [await heldJob('retried'), await heldJob('discarded')];
      await rig.run((tx) => rig.get(JobRunner).discard(tx, [discarded.id]));
      await eventually(async () => expect(await rig.effectsOf('discarded')).toEqual([0, 2]));

      await expectLimit(1_000_000);
      await rig.run((tx) => rig.get(Jobs).retry(tx, [retried.id]));
      await expectEffects(rig, 'retried', 3);
      await expectCount(rig, 'outbox_held_keys', 0);
    },
  );
});

test('a patient consumer gives way while requests are refused, but not for ever, and the others do not', async () => {
  const heardAt: number[] = [];
  @Controller()
  class Patient {
    @Consumes('patient', [Noted], { patient: true })
    async hear() {
      heardAt.push(performance.now());
    }
  }
  const { rig } = await open({ QUEUE_LIMIT: 5 }, { controllers: [Patient] });
  await rig.publish(notes('calm', 1));
  await expectDrained(rig);

  const group = rig.get(Transactions).group('crowd', async (_, commands) => commands.map(() => 0));
  const overfill = () => Promise.allSettled(Array.from({ length: 6 }, () => group.submit({})));
  const crowd = setInterval(() => void overfill(), 20);
  try {
    await overfill();
    const began = performance.now();
    await rig.publish(notes('rush', 1));
    await expectEffects(rig, 'rush', 1);
    expect(heardAt).toHaveLength(1);
    await eventually(() => expect(heardAt).toHaveLength(2));
    expect(heardAt[1] - began).toBeGreaterThan(9000);
  } finally {
    clearInterval(crowd);
  }
});
