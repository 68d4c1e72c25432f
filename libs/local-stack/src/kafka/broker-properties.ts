import { LOOPBACK } from '../processes/free-port.js';

export interface KafkaNode {
  id: number;
  port: number;
  controllerPort: number;
}

export type BrokerProperties = Record<string, string | number | boolean>;

const PROTOCOLS = ['PLAINTEXT', 'SSL', 'SASL_PLAINTEXT', 'SASL_SSL'];

/** A small node that is both broker and controller. Flushing and acknowledgements stay at Kafka's defaults. */
export function brokerProperties(node: KafkaNode, cluster: KafkaNode[]): BrokerProperties {
  const replicas = Math.min(cluster.length, 3);
  return {
    'process.roles': 'broker,controller',
    'node.id': node.id,
    'controller.quorum.voters': cluster
      .map((peer) => `${peer.id}@${LOOPBACK}:${peer.controllerPort}`)
      .join(','),
    'controller.listener.names': 'CONTROLLER',
    listeners: `PLAINTEXT://${LOOPBACK}:${node.port},CONTROLLER://${LOOPBACK}:${node.controllerPort}`,
    'listener.security.protocol.map': `CONTROLLER:PLAINTEXT,${PROTOCOLS.map((name) => `${name}:${name}`).join(',')}`,
    'auto.create.topics.enable': false,
    'default.replication.factor': replicas,
    'min.insync.replicas': Math.min(replicas, 2),
    'offsets.topic.replication.factor': replicas,
    'offsets.topic.num.partitions': 3,
    'group.initial.rebalance.delay.ms': 0,
    'group.min.session.timeout.ms': 500,
    // A starting broker needs a few heartbeats before it may serve.
    'broker.heartbeat.interval.ms': 500,
    // A broker that was killed may register again only once its old session has run out.
    'broker.session.timeout.ms': 5000,
    // The default, 128 MB, would take a quarter of the heap.
    'log.cleaner.dedupe.buffer.size': 8 * 1024 * 1024,
  };
}

/** Java reads a properties file as Latin-1 with backslash escapes. */
export function formatProperties(properties: BrokerProperties): string {
  const escape = (text: string): string =>
    text.replace(/[^ -~]|\\/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return Object.entries(properties)
    .map(([name, value]) => `${name}=${escape(String(value))}\n`)
    .join('');
}
