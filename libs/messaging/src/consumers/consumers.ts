import { hash } from 'node:crypto';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import {
  isUnavailable,
  Transactions,
  type EventDefinition,
  type ShopEvent,
  type Transaction,
} from '@openrun/database';
import { inSpans, log } from '@openrun/telemetry';
import { Counter } from 'prom-client';
import { z } from 'zod';
import { fromMessage } from '../cloud-events.js';
import { defineJob, NotYet, PermanentFailure } from '../jobs/job-definition.js';
import { JobRunner } from '../jobs/job-runner.js';
import { Jobs, type NewJob } from '../jobs/jobs.js';
import { Transport, type Message, type Tempo } from '../transport.js';
import { Inbox } from './inbox.js';

interface Declaration {
  name: string;
  tempo: Tempo;
  definitions: EventDefinition[];
  apply: (tx: Transaction, events: ShopEvent[]) => Promise<void>;
}

interface Consumer extends Declaration {
  wanted: Map<string, EventDefinition>;
}

interface Delivery {
  message: Message;
  event: ShopEvent;
}

const parkedEventSchema = z.object({
  consumer: z.string(),
  topic: z.string(),
  key: z.string(),
  headers: z.record(z.string(), z.string()),
  valueBase64: z.string(),
});

type ParkedEvent = z.output<typeof parkedEventSchema>;

const ApplyParkedEvent = defineJob({ kind: 'parked_event', schema: parkedEventSchema, maxFailures: 8 });

const EVENTS_PER_TRANSACTION = 1000;

const handled = new Counter({
  name: 'openrun_consumer_events_total',
  help: 'Events by consumer and by what became of them: applied, duplicate or parked.',
  labelNames: ['consumer', 'outcome'],
});

/** Applies deliveries exactly once. An event that fails is parked as a job, and the rest move on. */
@Injectable()
export class Consumers implements OnModuleDestroy {
  private readonly all = new Map<string, Consumer>();
  private readonly interests = new Map<string, () => Promise<string[]>>();

  constructor(
    private readonly transactions: Transactions,
    private readonly transport: Transport,
    private readonly inbox: Inbox,
    private readonly jobs: Jobs,
    runner: JobRunner,
  ) {
    runner.handle(ApplyParkedEvent, { run: ({ payload }) => this.applyParked(payload) });
  }

  start(declarations: Declaration[]): void {
    for (const declaration of declarations) {
      const wanted = new Map(declaration.definitions.map((definition) => [definition.type, definition]));
      this.all.set(declaration.name, { ...declaration, wanted });
    }
    this.transport.subscribe(
      [...this.all.values()].map((consumer) => ({
        name: consumer.name,
        tempo: consumer.tempo,
        topics: [...new Set(consumer.definitions.map(({ topic }) => topic!))],
        deliver: (messages) => this.deliver(consumer, messages),
      })),
    );
  }

  /** `types` is asked before each batch. The consumer's other events pass unread, with no transaction or inbox row. */
  narrow(name: string, types: () => Promise<string[]>): void {
    this.interests.set(name, types);
  }

  onModuleDestroy(): Promise<void> {
    return this.transport.stopConsuming();
  }

  private async deliver(consumer: Consumer, messages: Message[]): Promise<void> {
    for (let start = 0; start < messages.length; start += EVENTS_PER_TRANSACTION) {
      const wanted = await this.wantedNow(consumer);
      if (wanted.size === 0) continue;
      const deliveries: Delivery[] = [];
      const unusable: NewJob<ParkedEvent>[] = [];
      for (const message of messages.slice(start, start + EVENTS_PER_TRANSACTION)) {
        try {
          const event = fromMessage(message, wanted);
          if (event && !this.inbox.remembers(event)) {
            throw new Error(
              'The event is older than the inbox remembers. Retry it only if it was never applied.',
            );
          }
          if (event) deliveries.push({ message, event });
        } catch (cause) {
          unusable.push(toParked(consumer, message, { cause, permanent: true }));
        }
      }
      await this.park(consumer, unusable);
      await this.applyOrSplit(consumer, deliveries);
    }
  }

  private async wantedNow({ name, wanted }: Consumer): Promise<Consumer['wanted']> {
    const types = await this.interests.get(name)?.();
    return types ? new Map([...wanted].filter(([type]) => types.includes(type))) : wanted;
  }

  private async applyOrSplit(consumer: Consumer, deliveries: Delivery[]): Promise<void> {
    if (deliveries.length === 0) return;
    try {
      await this.apply(
        consumer,
        deliveries.map(({ event }) => event),
      );
    } catch (cause) {
      if (isUnavailable(cause)) throw cause;
      if (deliveries.length === 1) {
        const failure = { cause, permanent: cause instanceof PermanentFailure };
        return this.park(consumer, [toParked(consumer, deliveries[0]!.message, failure)]);
      }
      const half = Math.ceil(deliveries.length / 2);
      await this.applyOrSplit(consumer, deliveries.slice(0, half));
      await this.applyOrSplit(consumer, deliveries.slice(half));
    }
  }

  private async apply({ name, apply }: Consumer, events: ShopEvent[]): Promise<void> {
    const applied = await inSpans(`consume ${name}`, events, () =>
      this.transactions.run((tx) => this.inbox.once(tx, name, events, (fresh) => apply(tx, fresh))),
    );
    handled.inc({ consumer: name, outcome: 'applied' }, applied);
    handled.inc({ consumer: name, outcome: 'duplicate' }, events.length - applied);
  }

  private async park({ name }: Consumer, parked: NewJob<ParkedEvent>[]): Promise<void> {
    if (parked.length === 0) return;
    await this.transactions.run((tx) => this.jobs.enqueue(tx, ApplyParkedEvent, parked));
    handled.inc({ consumer: name, outcome: 'parked' }, parked.length);
    log.warn(
      { consumer: name, count: parked.length, firstJobId: parked[0]!.id },
      'Parked events that could not be applied',
    );
  }

  private async applyParked({ consumer: name, valueBase64, ...envelope }: ParkedEvent): Promise<void> {
    const consumer = this.all.get(name);
    if (!consumer) throw new NotYet(`This instance has no consumer named ${name}.`, 5000);
    let event: ShopEvent | undefined;
    try {
      event = fromMessage({ ...envelope, value: Buffer.from(valueBase64, 'base64') }, consumer.wanted);
    } catch (cause) {
      throw new PermanentFailure('The message cannot be read.', { cause });
    }
    if (!event) throw new NotYet(`This instance's ${name} consumer does not know the event's type.`, 5000);
    await this.apply(consumer, [event]);
  }
}

/** The job's id comes from the message, so a message that is delivered again is not parked again. */
function toParked(
  { name }: Consumer,
  message: Message,
  failure: NewJob<unknown>['failure'],
): NewJob<ParkedEvent> {
  const { topic, key, headers, value } = message;
  const payload = { consumer: name, topic, key, headers, valueBase64: Buffer.from(value).toString('base64') };
  return { id: hash('sha256', JSON.stringify(payload)).slice(0, 36), payload, failure };
}
