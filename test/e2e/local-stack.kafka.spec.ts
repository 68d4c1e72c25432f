import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startKafka, type KafkaCluster } from '@openrun/local-stack';
import kafkajs from 'kafkajs';
import { eventually } from '../support/index.js';

const dir = mkdtempSync(join(tmpdir(), 'openrun 가게, '));
let cluster: KafkaCluster;
let admin: kafkajs.Admin;

beforeAll(async () => {
  cluster = await startKafka({ dir, nodes: 3, properties: () => ({ 'num.partitions': 2 }) });
  const brokers = cluster.brokers.split(',');
  admin = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING }).admin();
}, 300_000);

afterAll(async () => {
  await admin.disconnect();
  await cluster.stop();
  rmSync(dir, { recursive: true });
});

async function expectInSync(ids: number[]) {
  await eventually(async () => {
    const { topics } = await admin.fetchTopicMetadata({ topics: ['replicated'] });
    expect(topics[0].partitions.map(({ isr }) => isr.toSorted((a, b) => a - b))).toEqual([ids, ids]);
  });
}

test('a node of a cluster drops out when it is killed, and rejoins when it is restarted', async () => {
  await admin.createTopics({ topics: [{ topic: 'replicated' }], waitForLeaders: false });
  await expectInSync([1, 2, 3]);
  const node = cluster.nodes[2];

  await node.kill();
  expect(node.pid).toBeUndefined();
  await expectInSync([1, 2]);

  await node.restart();
  await expectInSync([1, 2, 3]);
}, 180_000);
