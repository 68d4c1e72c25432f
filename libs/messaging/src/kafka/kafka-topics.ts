import { setTimeout as sleep } from 'node:timers/promises';
import { definedEvents, type Unavailable } from '@openrun/database';
import { log } from '@openrun/telemetry';
import type { Admin, FetchOffsetsPartition, Kafka } from 'kafkajs';
import type { MessagingSettings } from '../messaging.settings.js';
import type { ConsumerProgress, Subscription } from '../transport.js';
import { Reconnecting } from './reconnecting.js';
import type { RestoreGuard } from './restore-guard.js';

const DAY_MS = 86_400_000;

/** A cluster that is new, or has just started, answers for topics before it can answer for consumer groups. */
const WARM_UP_MS = 10_000;

type Positions = { topic: string; partitions: FetchOffsetsPartition[] }[];

/** The shop's topics and groups on the cluster: their names, their creation, and how far each group has read. */
export class KafkaTopics {
  private readonly admin: Reconnecting<Admin>;
  /** Those of the defined events, and any that a newer instance has written to the outbox. */
  private readonly needed = new Set([...definedEvents.values()].flatMap(({ topic }) => topic ?? []));
  private created: Promise<void> | undefined;
  /** Reached once in the life of the process. */
  private verdict: { objection: Unavailable | undefined } | undefined;
  /** Names the consumers. The relay may be woken first, and then waits for this. */
  setSubscriptions!: (subscriptions: Subscription[]) => void;
  private readonly subscriptions: Promise<Subscription[]>;

  constructor(
    kafka: Kafka,
    private readonly settings: MessagingSettings,
    private readonly guard: RestoreGuard,
  ) {
    this.subscriptions = new Promise((resolve) => (this.setSubscriptions = resolve));
    this.admin = new Reconnecting(() => kafka.admin());
  }

  prefixed(name: string): string {
    return `${this.settings.KAFKA_PREFIX}.${name}`;
  }

  unprefixed(name: string): string {
    return name.slice(this.settings.KAFKA_PREFIX.length + 1);
  }

  /** Creates the topics that are missing, and refuses those of another database. Existing ones keep their settings. */
  async ensure(needed: string[] = []): Promise<void> {
    for (const topic of needed.filter((name) => !this.needed.has(name))) {
      this.needed.add(topic);
      this.doubt();
    }
    try {
      await (this.created ??= this.prepare());
    } catch (error) {
      this.doubt();
      throw error;
    }
  }

  /** After a failure, which may mean that a topic is gone. */
  doubt(): void {
    this.created = undefined;
  }

  async progress(): Promise<ConsumerProgress[]> {
    await this.ensure();
    const subscriptions = await this.subscriptions;
    return this.admin.use(async (admin) => {
      // Positions are read before ends, so a lag of 0 means that nothing was outstanding at some moment in between.
      const positions = await this.positions(admin);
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

  private async prepare(): Promise<void> {
    if (!this.verdict?.objection) await this.admin.use((admin) => this.createMissing(admin));
    if (!this.verdict) await this.waitForPartitions();
    this.verdict ??= { objection: await this.guard.objection(await this.stamps()) };
    if (this.verdict.objection) throw this.verdict.objection;
  }

  /** Those of a new topic open one by one, and a send that only some of them took is repeated to all. */
  private async waitForPartitions(): Promise<void> {
    const topics = [...this.needed].map((topic) => this.prefixed(topic));
    // One that stays without a leader must not keep consumers from the others.
    await this.onceWarm((admin) => Promise.all(topics.map((topic) => admin.fetchTopicOffsets(topic)))).catch(
      () => undefined,
    );
  }

  private async stamps(): Promise<(string | null)[]> {
    const positions = await this.onceWarm((admin) => this.positions(admin));
    return positions.flat().flatMap(({ partitions }) => partitions.map(({ metadata }) => metadata));
  }

  /** The broker has just answered, so a failure here is most likely its warm-up, and is not worth a warning yet. */
  private async onceWarm<T>(work: (admin: Admin) => Promise<T>): Promise<T> {
    for (const deadline = performance.now() + WARM_UP_MS; ; await sleep(200)) {
      try {
        return await this.admin.use(work);
      } catch (error) {
        if (performance.now() > deadline) throw error;
      }
    }
  }

  private async positions(admin: Admin): Promise<Positions[]> {
    return Promise.all(
      (await this.subscriptions).map(({ name, topics }) =>
        admin.fetchOffsets({
          groupId: this.prefixed(name),
          topics: topics.map((topic) => this.prefixed(topic)),
        }),
      ),
    );
  }

  private async createMissing(admin: Admin): Promise<void> {
    const existing = await admin.listTopics();
    const missing = [...this.needed]
      .map((topic) => this.prefixed(topic))
      .filter((topic) => !existing.includes(topic));
    if (missing.length === 0) return;

    const { KAFKA_BROKERS, KAFKA_PARTITIONS, KAFKA_REPLICATION, KAFKA_RETENTION_DAYS } = this.settings;
    // A broker that is down just now must not leave the topics with fewer replicas for good.
    const brokers = Math.max((await admin.describeCluster()).brokers.length, KAFKA_BROKERS!.length);
    const numPartitions = KAFKA_PARTITIONS ?? brokers;
    const replicationFactor = KAFKA_REPLICATION ?? Math.min(3, brokers);
    const configEntries = Object.entries({
      'retention.ms': KAFKA_RETENTION_DAYS * DAY_MS,
      // Only closed segments expire.
      'segment.ms': DAY_MS,
      // A cluster's own defaults could compact events away, or store them in a codec that kafkajs cannot read.
      'cleanup.policy': 'delete',
      'compression.type': 'producer',
      'min.insync.replicas': Math.min(2, replicationFactor),
      // Kafka relies on replicas and not on the disk. With only one, a power cut would take acknowledged events.
      ...(replicationFactor === 1 && { 'flush.messages': 1 }),
    }).map(([name, value]) => ({ name, value: String(value) }));

    await admin.createTopics({
      topics: missing.map((topic) => ({ topic, numPartitions, replicationFactor, configEntries })),
      waitForLeaders: false,
    });
    log.info({ topics: missing, numPartitions, replicationFactor }, 'Created topics');
  }
}
