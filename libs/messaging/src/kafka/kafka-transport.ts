import { crc32 } from 'node:zlib';
import type { OnApplicationShutdown } from '@nestjs/common';
import { assertOutsideTransaction, groupBy, type Database, type ServedRoles } from '@openrun/database';
import type { Kafka, PartitionerArgs, Producer } from 'kafkajs';
import type { MessagingSettings } from '../messaging.settings.js';
import {
  Transport,
  Unsendable,
  type ConsumerProgress,
  type Message,
  type Subscription,
} from '../transport.js';
import { createKafka } from './kafka-client.js';
import { KafkaConsumer } from './kafka-consumer.js';
import { KafkaTopics } from './kafka-topics.js';
import { Reconnecting } from './reconnecting.js';
import { toRecord } from './records.js';
import { RestoreGuard } from './restore-guard.js';

/** Kafka's error codes for MESSAGE_TOO_LARGE, RECORD_LIST_TOO_LARGE and INVALID_RECORD. */
const REFUSALS = new Set([10, 18, 87]);

/** Connects on first use, so that the shop starts and takes orders while Kafka is away. */
export class KafkaTransport extends Transport implements OnApplicationShutdown {
  private readonly kafka: Kafka;
  private readonly guard: RestoreGuard;
  private readonly topics: KafkaTopics;
  private readonly producer: Reconnecting<Producer>;
  private consumers: KafkaConsumer[] = [];

  constructor(
    private readonly settings: MessagingSettings,
    private readonly roles: ServedRoles,
    database: Database,
  ) {
    super();
    this.kafka = createKafka(settings);
    this.guard = new RestoreGuard(database, settings.KAFKA_PREFIX);
    this.topics = new KafkaTopics(this.kafka, settings, this.guard);
    // Not the idempotent producer: after a lost acknowledgement it reuses sequence numbers, and the broker may
    // then drop other events as duplicates. Plain sends can only repeat, and the inbox removes repeats.
    this.producer = new Reconnecting(() =>
      this.kafka.producer({
        allowAutoTopicCreation: false,
        // kafkajs's own retry skips every broker that has answered once. If a partition has just moved to such a
        // broker, its messages are never sent and the call still succeeds. The relay repeats the whole batch instead.
        retry: { retries: 0 },
        createPartitioner: () => partitionOf,
      }),
    );
  }

  async send(messages: Message[]): Promise<void> {
    assertOutsideTransaction('Sending to Kafka');
    const byTopic = groupBy(messages, ({ topic }) => topic);
    const topicMessages = [...byTopic].map(([topic, batch]) => ({
      topic: this.topics.prefixed(topic),
      messages: batch.map(toRecord),
    }));
    await this.topics.ensure([...byTopic.keys()]);
    await this.producer.use(async (producer) => {
      try {
        await producer.sendBatch({ topicMessages, acks: -1, timeout: 8000 });
      } catch (cause) {
        if (REFUSALS.has((cause as { code: number }).code))
          throw new Unsendable('Kafka refused the event.', { cause });
        this.topics.doubt();
        throw cause;
      }
    });
  }

  subscribe(subscriptions: Subscription[]): void {
    this.topics.setSubscriptions(subscriptions);
    if (!this.roles.has('consumers')) return;
    this.consumers = subscriptions.map(
      (subscription) =>
        new KafkaConsumer(
          this.kafka,
          this.topics,
          this.guard,
          subscription,
          this.settings.KAFKA_SESSION_TIMEOUT_MS,
        ),
    );
  }

  progress(): Promise<ConsumerProgress[]> {
    assertOutsideTransaction('Asking Kafka');
    return this.topics.progress();
  }

  async stopConsuming(): Promise<void> {
    await Promise.all(this.consumers.map((consumer) => consumer.stop()));
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([this.producer.close(), this.topics.close()]);
  }
}

/** As librdkafka does by default. kafkajs's murmur2 works in BigInt, and would be a sixth of the relay's time. */
function partitionOf({ message, partitionMetadata }: PartitionerArgs): number {
  return crc32(message.key!) % partitionMetadata.length;
}
