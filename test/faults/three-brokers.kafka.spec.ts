import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startKafka, type KafkaCluster } from '@openrun/local-stack';
import { eventually } from '../support/eventually.js';
import { describeTopic, withAdmin } from '../support/kafka.js';
import { expectDrained, expectEffects, notes, range, Rig } from '../support/rig.js';
import { keepDoing } from '../support/traffic.js';

let dir: string;
let kafka: KafkaCluster;
let rig: Rig;
let topic: string;

const keys = (name: string) => range(24).map((index) => `${name}-${index}`);

/** One transaction that reaches every partition. */
async function expectDelivery(name: string) {
  await rig.publish(keys(name).flatMap((key) => notes(key, 2)));
  await expectDrained(rig);
  for (const key of keys(name)) expect(await rig.effectsOf(key)).toEqual([0, 1]);
}

const partitionZero = async () =>
  (await describeTopic(kafka.brokers, topic)).partitions.find(({ partitionId }) => partitionId === 0)!;

beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), 'openrun-brokers-'));
  // The topics must ask for their own safety.
  const properties = () => ({ 'default.replication.factor': 1, 'min.insync.replicas': 1 });
  kafka = await startKafka({ dir, nodes: 3, properties });
  rig = await Rig.open({
    EVENT_TRANSPORT: 'kafka',
    KAFKA_BROKERS: kafka.brokers,
    KAFKA_PARTITIONS: 3,
    KAFKA_SESSION_TIMEOUT_MS: 6000,
  });
  topic = `${rig.database.name}.notes`;
  await expectDelivery('first');
}, 300_000);

afterAll(async () => {
  await rig.close();
  await kafka.stop();
  await rm(dir, { recursive: true });
});

test('topics get three replicas, of which two must be in sync', async () => {
  const { partitions, config } = await describeTopic(kafka.brokers, topic);
  expect(partitions.map(({ replicas }) => replicas.length)).toEqual([3, 3, 3]);
  expect(config['min.insync.replicas']).toBe('2');
});

test('nothing is lost when a partition moves to a broker that has already acknowledged its part of a send', async () => {
  const assign = (replicas: number[]) =>
    withAdmin(kafka.brokers, (admin) =>
      admin.alterPartitionReassignments({
        topics: [{ topic, partitionAssignment: [{ partition: 0, replicas }] }],
      }),
    );
  const { leader, replicas } = await partitionZero();
  await assign(replicas.filter((id) => id !== leader));
  await eventually(async () => expect((await partitionZero()).replicas).not.toContain(leader));

  await expectDelivery('moved');

  await assign(replicas);
  await eventually(async () => expect((await partitionZero()).isr).toHaveLength(3));
});

test('nothing is lost, doubled or reordered when a partition leader is killed under load', async () => {
  const writers = keepDoing((loop, n) => rig.publish([{ key: `killed-${loop}`, n }]), {
    loops: 12,
    pauseMs: 100,
  });
  await writers.more(100);
  const { leader } = await partitionZero();
  await kafka.nodes[leader - 1].kill();

  await eventually(async () => expect((await partitionZero()).isr).not.toContain(leader));
  await writers.more(100);
  const { counts } = await writers.stop();

  await expectDrained(rig);
  for (const [loop, count] of counts.entries()) await expectEffects(rig, `killed-${loop}`, count);
  expect(await rig.count('jobs')).toBe(0);
}, 180_000);
