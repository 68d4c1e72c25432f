import { Global, Module } from '@nestjs/common';
import { Database, DatabaseModule, ServedRoles } from '@openrun/database';
import { BatchServer } from './consumers/batch-server.js';
import { Consumers } from './consumers/consumers.js';
import { InboxEntry } from './consumers/inbox-entry.entity.js';
import { Inbox } from './consumers/inbox.js';
import { DirectTransport } from './direct-transport.js';
import { JobRunner } from './jobs/job-runner.js';
import { Job } from './jobs/job.entity.js';
import { Jobs } from './jobs/jobs.js';
import { JobsStore } from './jobs/jobs.store.js';
import { KafkaMark } from './kafka/kafka-mark.entity.js';
import { KafkaTransport } from './kafka/kafka-transport.js';
import { LossyEvents } from './lossy-events.js';
import { MessagingSettings } from './messaging.settings.js';
import { CreateMessaging1798900100000 } from './migrations/create-messaging.js';
import { HeldKeys } from './outbox/held-keys.js';
import { Lanes } from './outbox/lanes.js';
import { HeldKey, Lane, OutboxRow, RelayLease } from './outbox/outbox.entities.js';
import { Outbox } from './outbox/outbox.js';
import { Relay } from './outbox/relay.js';
import { Settlement } from './outbox/settlement.js';
import { Transport } from './transport.js';

const exported = [MessagingSettings, Outbox, LossyEvents, Consumers, BatchServer, Jobs, JobRunner];

@Global()
@Module({
  imports: [
    DatabaseModule.forFeature({
      entities: [OutboxRow, HeldKey, Lane, RelayLease, InboxEntry, Job, KafkaMark],
      migrations: [CreateMessaging1798900100000],
    }),
  ],
  providers: [
    ...exported,
    Relay,
    Settlement,
    Lanes,
    HeldKeys,
    Inbox,
    JobsStore,
    {
      provide: Transport,
      inject: [MessagingSettings, ServedRoles, Database],
      useFactory: (settings: MessagingSettings, roles: ServedRoles, database: Database) =>
        settings.EVENT_TRANSPORT === 'kafka'
          ? new KafkaTransport(settings, roles, database)
          : new DirectTransport(),
    },
  ],
  exports: [...exported, Transport],
})
export class MessagingModule {}
