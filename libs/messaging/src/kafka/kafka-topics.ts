import { definedEvents } from '@openrun/database';
import { log } from '@openrun/telemetry';
import type { Admin, Kafka } from 'kafkajs';
import type { MessagingSettings } from '../messaging.settings.js';
import type { ConsumerProgress, Subscription } from '../transport.js';
import { Reconnecting } from './reconnecting.js';

const DAY_MS = 86_400_000;

/** The shop's topics and groups on the cluster: their names, their creation, and how far each group has read. */
export class KafkaTopics {
  private readonly admin: Reconnecting<Admin>;
  /** Those of the defined events, and any that a newer instance has written to the outbox. */
  private readonly needed = new Set([...definedEvents.values()].flatMap(({ topic }) => topic ?? []));
  private created: Promise<void> | undefined;

  constructor(
    kafka: Kafka,
    private readonly settings: MessagingSettings,
  ) {
    this.admin = new Reconnecting(() => kafka.admin());
  }

  prefixed(name: string): string {
    return `${this.settings.KAFKA_PREFIX}.${name}`;
  }

  unprefixed(name: string): string {
    return name.slice(this.settings.KAFKA_PREFIX.length + 1);
  }

  /** Creates the topics that are missing. One that exists is left as its operator set it. */
  async ensure(needed: string[] = []): Promise<void> {
    for (const topic of needed.filter((name) => !this.needed.has(name))) {
      this.needed.add(topic);
      this.doubt();
    }
    try {
      await (this.created ??= this.admin.use((admin) => this.createMissing(admin)));
    } catch (error) {
      this.doubt();
      throw error;
    }
  }

  /** After a failure, which may mean that a topic is gone. */
  doubt(): void {
    this.created = undefined;
  }

  async progress(subscriptions: Subscription[]): Promise<ConsumerProgress[]> {
    await this.ensure();
    return this.admin.use(async (admin) => {
      // Positions are read before ends, so a lag of 0 means that nothing was outstanding at some moment in between.
      const positions = await Promise.all(
        subscriptions.map(({ name, topics }) =>
          admin.fetchOffsets({
            groupId: this.prefixed(name),
            topics: topics.map((topic) => this.prefixed(topic)),
          }),
        ),
      );
      const topics = [...new Set(positions.flat().map(({ topic }) => topic))];
      const ends = new Map(
        await Promise.all(
          topics.map(async (topic) => [topic, await admin.fetchTopicOffsets(topic)] as const),
        ),
      );

      return subscriptions.map(({ name }, index) => {
        const progress = { name, lag: 0, sent: 0 };
        for (const { topic, partitions } of positions[index]!) {
          for (const { partition, low, high } of ends.get(topic)!) {
            const position = Number(partitions.find((entry) => entry.partition === partition)?.offset ?? -1);
            progress.lag += Number(high) - Math.max(position, Number(low));
            progress.sent += Number(high);
          }
        }
        return progress;
      });
    });
  }

  close(): Promise<void> {
    return this.admin.close();
  }

  private async createMissing(admin: Admin): Promise<void> {
    const existing = await admin.listTopics();
    const missing = [...this.needed]
      .map((topic) => this.prefixed(topic))
      .filter((topic) => !existing.includes(topic));
    if (missing.length === 0) return;

    const {
      KAFKA_BROKERS,
      KAFKA_PARTITIONS: numPartitions,
      KAFKA_REPLICATION,
      KAFKA_RETENTION_DAYS,
    } = this.settings;
    // A broker that is down just now must not leave the topics with fewer replicas for good.
    const brokers = Math.max((await admin.describeCluster()).brokers.length, KAFKA_BROKERS!.length);
    const replicationFactor = KAFKA_REPLICATION ?? Math.min(3, brokers);
    const configEntries = Object.entries({
      'retention.ms': KAFKA_RETENTION_DAYS * DAY_MS,
      // Only closed segments expire.
      'segment.ms': DAY_MS,
      'min.insync.replicas': Math.min(2, replicationFactor),
    }).map(([name, value]) => ({ name, value: String(value) }));

    await admin.createTopics({
      topics: missing.map((topic) => ({ topic, numPartitions, replicationFactor, configEntries })),
      waitForLeaders: false,
    });
    log.info({ topics: missing, numPartitions, replicationFactor }, 'Created topics');
  }
}
