import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { isOverloaded, runAs } from '@openrun/database';
import { log } from '@openrun/telemetry';
import type { Consumer, EachBatchPayload, Kafka } from 'kafkajs';
import type { Message, Subscription } from '../transport.js';
import { disconnect, within } from './deadlines.js';
import type { KafkaTopics } from './kafka-topics.js';
import type { FetchedRecord } from './records.js';
import type { RestoreGuard } from './restore-guard.js';

const RETRY_MS = 500;
const COMMIT_MS = 8000;
const SMALL_DELIVERY = 1000;
/** For each delivery, and well within the time that a rebalance waits for one. */
const PATIENCE_MS = 10_000;

/** One subscription's membership of its consumer group. It rejoins after any failure, until it is stopped. */
export class KafkaConsumer {
  private stopping = false;
  private onStop: (() => void) | undefined;
  private readonly finished: Promise<void>;
  private gathering: { payloads: EachBatchPayload[]; handled: Promise<void> } | undefined;
  private previous: Promise<unknown> = Promise.resolve();
  private failing = false;

  constructor(
    private readonly kafka: Kafka,
    private readonly topics: KafkaTopics,
    private readonly guard: RestoreGuard,
    private readonly subscription: Subscription,
    private readonly sessionTimeout: number,
  ) {
    this.finished = this.keepConsuming();
  }

  stop(): Promise<void> {
    this.stopping = true;
    this.onStop?.();
    return this.finished;
  }

  private async keepConsuming(): Promise<void> {
    while (!this.stopping) {
      // One for each membership: a promise that stays pending keeps every race that it was in.
      const stopped = new Promise<void>((resolve) => (this.onStop = resolve));
      const consumer = this.kafka.consumer({
        groupId: this.topics.prefixed(this.subscription.name),
        sessionTimeout: this.sessionTimeout,
        rebalanceTimeout: Math.max(30_000, this.sessionTimeout),
        heartbeatInterval: this.sessionTimeout / 5,
        // A fetch returns as soon as there is data. The wait only bounds heartbeats and shutdown.
        maxWaitTimeInMs: Math.min(3000, Math.floor(this.sessionTimeout * 0.3)),
        maxBytesPerPartition: 1024 * 1024,
        maxBytes: 1024 * 1024,
        allowAutoTopicCreation: false,
        retry: { retries: 3, restartOnFailure: async () => false },
      });
      await Promise.race([this.consume(consumer), stopped]).catch((error: unknown) => {
        this.topics.doubt();
        this.warn(error, 'A consumer lost Kafka, and will rejoin');
      });
      await disconnect(consumer);
      await this.previous;
      if (!this.stopping) await sleep(RETRY_MS);
    }
  }

  /** Never resolves. */
  private async consume(consumer: Consumer): Promise<void> {
    const crashed = new Promise<Error>((resolve) =>
      consumer.on(consumer.events.CRASH, ({ payload }) => resolve(payload.error)),
    );
    consumer.on(consumer.events.GROUP_JOIN, () => (this.failing = false));

    await this.topics.ensure();
    await consumer.connect();
    await consumer.subscribe({
      topics: this.subscription.topics.map((topic) => this.topics.prefixed(topic)),
      fromBeginning: true,
    });
    if (this.stopping) return consumer.disconnect();
    await consumer.run({
      autoCommit: false,
      eachBatchAutoResolve: false,
      partitionsConsumedConcurrently: 64,
      eachBatch: (payload) => this.gather(consumer, payload),
    });
    throw await crashed;
  }

  /** kafkajs splits a fetch by partition. Put together again, it takes one transaction and one offset commit. */
  private gather(consumer: Consumer, payload: EachBatchPayload): Promise<void> {
    if (!this.gathering) {
      const payloads: EachBatchPayload[] = [];
      const handled = Promise.all([this.previous, nextTurn()]).then(() => {
        this.gathering = undefined;
        return this.handle(consumer, payloads);
      });
      this.gathering = { payloads, handled };
      this.previous = handled.catch(() => undefined);
    }
    this.gathering.payloads.push(payload);
    return this.gathering.handled;
  }

  private async handle(consumer: Consumer, payloads: EachBatchPayload[]): Promise<void> {
    const messages = payloads.flatMap(({ batch }) => {
      const topic = this.topics.unprefixed(batch.topic);
      return (batch.messages as unknown as FetchedRecord[]).map((record) => Object.assign(record, { topic }));
    });

    // kafkajs has no heartbeat of its own while a handler runs. A failed one shows again at the commit.
    const heartbeat = setInterval(
      () => void payloads[0]!.heartbeat().catch(() => undefined),
      this.sessionTimeout / 10,
    );
    const delivered = await this.deliver(messages).finally(() => clearInterval(heartbeat));
    if (!delivered) return;

    const metadata = await this.guard.stamp();
    const offsets = payloads.map(({ batch }) => ({
      topic: batch.topic,
      partition: batch.partition,
      offset: String(BigInt(batch.lastOffset()) + 1n),
      metadata,
    }));
    await within(COMMIT_MS, consumer.commitOffsets(offsets));
    for (const payload of payloads) payload.resolveOffset(payload.batch.lastOffset());
    const caughtUp = payloads.every(({ batch }) => batch.offsetLag() === '0');
    if (caughtUp && messages.length < SMALL_DELIVERY) await sleep(this.subscription.tempo.restMs);
  }

  /** Waits out a database outage. Resolves to false if it was stopped first. */
  private async deliver(messages: Message[]): Promise<boolean> {
    if (this.subscription.tempo.patient) await this.giveWay();
    while (!this.stopping) {
      try {
        await runAs('consumers', () => this.subscription.deliver(messages));
        this.failing = false;
        return true;
      } catch (error) {
        this.warn(error, 'A consumer is waiting out an outage');
        await sleep(RETRY_MS);
      }
    }
    return false;
  }

  private async giveWay(): Promise<void> {
    const until = performance.now() + PATIENCE_MS;
    while (isOverloaded() && !this.stopping && performance.now() < until) await sleep(100);
  }

  private warn(error: unknown, message: string): void {
    if (!this.failing) log.warn({ err: error, consumer: this.subscription.name }, message);
    this.failing = true;
  }
}
