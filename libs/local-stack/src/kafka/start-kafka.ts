import { randomBytes } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import { createDirectoryOnce, writePrivateFile } from '../create-atomically.js';
import { allOrNone } from '../processes/all-or-none.js';
import { freePort, LOOPBACK } from '../processes/free-port.js';
import { run } from '../processes/run.js';
import { ServerProcess } from '../processes/server-process.js';
import type { Command } from '../processes/tether.js';
import { silently, type Progress } from '../progress.js';
import { recall, remember } from '../remembered.js';
import {
  brokerProperties,
  formatProperties,
  type BrokerProperties,
  type KafkaNode,
} from './broker-properties.js';
import { installKafka, javaEnvironment, KAFKA_VERSION, type KafkaInstallation } from './install-kafka.js';

export interface KafkaOptions {
  /** Holds each node's data and log. Starting in it again brings the same topics back. */
  dir: string;
  /** The size of a new cluster: 1 unless given. With 3, topics get three replicas, of which two must be in sync. */
  nodes?: number;
  /** More broker properties for a node. They win over the defaults. */
  properties?: (node: KafkaNode) => BrokerProperties;
  /** More arguments for `kafka-storage format`, such as `--add-scram`. */
  formatArgs?: string[];
  progress?: Progress;
}

export interface KafkaCluster {
  /** A KAFKA_BROKERS value. */
  brokers: string;
  /** The node with id n is `nodes[n - 1]`. */
  nodes: ServerProcess[];
  stop(): Promise<void>;
}

const Cluster = z.object({
  id: z.string(),
  nodes: z.array(z.object({ id: z.int(), port: z.int(), controllerPort: z.int() })),
});
type Cluster = z.infer<typeof Cluster>;

const JVM_OPTIONS = [
  '-Xms64m',
  '-Xmx512m',
  '-XX:+UseSerialGC',
  '-XX:-UsePerfData',
  '-Djava.net.preferIPv4Stack=true',
  '-Dorg.slf4j.simpleLogger.showDateTime=true',
  '-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd HH:mm:ss.SSS',
  '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn',
  '-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info',
];

/** Starts a private Apache Kafka in KRaft mode on loopback. Throws `KafkaUnavailable` if it cannot be installed. */
export async function startKafka(options: KafkaOptions): Promise<KafkaCluster> {
  const { progress = silently } = options;
  const kafka = await installKafka(progress);
  const cluster = await planCluster(options);
  const nodes = await progress(`Starting Kafka ${KAFKA_VERSION}`, () =>
    allOrNone(cluster.nodes.map((node) => startNode(kafka, cluster, node, options))),
  );
  return {
    brokers: nodes.map(({ port }) => `${LOOPBACK}:${port}`).join(','),
    nodes,
    stop: async () => {
      // A node's clean shutdown needs a quorum, which a cluster loses on its way down. Its log is safe either way.
      await Promise.all(nodes.map((node) => (nodes.length === 1 ? node.stop() : node.kill())));
    },
  };
}

async function planCluster({ dir, nodes: size = 1 }: KafkaOptions): Promise<Cluster> {
  await mkdir(dir, { recursive: true, mode: 0o700 });
  const file = join(dir, 'cluster.json');
  const earlier = await recall(file, Cluster);
  const nodes: KafkaNode[] = [];
  for (let id = 1; id <= (earlier?.nodes.length ?? size); id++) {
    const before = earlier?.nodes[id - 1];
    nodes.push({
      id,
      port: await freePort(before?.port),
      controllerPort: await freePort(before?.controllerPort),
    });
  }
  const cluster = { id: earlier?.id ?? randomBytes(16).toString('base64url'), nodes };
  await remember(file, cluster);
  return cluster;
}

async function startNode(
  kafka: KafkaInstallation,
  cluster: Cluster,
  node: KafkaNode,
  { dir, properties, formatArgs = [] }: KafkaOptions,
): Promise<ServerProcess> {
  const home = resolve(dir, `node-${node.id}`);
  const java = (...args: string[]): Command => ({
    program: kafka.java,
    args: [...JVM_OPTIONS, '-cp', kafka.classpath, ...args],
    cwd: home,
    env: javaEnvironment(),
  });
  // `log.dirs` is a comma-separated list, so it is relative: the full path could hold a comma.
  const configure = (logDir: string): Promise<void> =>
    writePrivateFile(
      join(home, 'server.properties'),
      formatProperties({
        ...brokerProperties(node, cluster.nodes),
        ...properties?.(node),
        'log.dirs': logDir,
      }),
    );

  await createDirectoryOnce(join(home, 'data'), async (draft) => {
    await configure(basename(draft));
    const format = ['format', `--cluster-id=${cluster.id}`, '--config=server.properties', ...formatArgs];
    await run(java('-XX:TieredStopAtLevel=1', 'kafka.tools.StorageTool', ...format));
  });
  await configure('data');

  const server = new ServerProcess({
    ...java('kafka.Kafka', 'server.properties'),
    name: cluster.nodes.length === 1 ? 'Kafka' : `Kafka node ${node.id}`,
    port: node.port,
    logFile: join(home, 'kafka.log'),
    readyLine: 'Kafka Server started',
  });
  await server.start();
  return server;
}
