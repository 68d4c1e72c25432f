import { Injectable, type INestApplication } from '@nestjs/common';
import { Server, type CustomTransportStrategy } from '@nestjs/microservices';
import { definedEvents } from '@openrun/database';
import { lastValueFrom } from 'rxjs';
import { Consumers } from './consumers.js';
import type { Consumed } from './consumes.js';

/** The microservice strategy behind `@Consumes`. Nest's own Kafka server hands over one message at a time. */
@Injectable()
export class BatchServer extends Server implements CustomTransportStrategy {
  override propagatesEventHandlerErrors = true;

  constructor(private readonly consumers: Consumers) {
    super();
  }

  listen(started: () => void): void {
    this.consumers.start(
      [...this.getHandlers()].map(([name, handler]) => {
        if (handler.next) throw new Error(`Two consumers are named ${name}.`);
        const events: Consumed = handler.extras?.events;
        const local = events === 'all' ? undefined : events.find(({ topic }) => !topic);
        if (local) throw new Error(`The consumer ${name} would never get ${local.type}, which has no topic.`);
        return {
          name,
          tempo: handler.extras?.tempo,
          definitions: events === 'all' ? [...definedEvents.values()].filter(({ topic }) => topic) : events,
          apply: async (tx, batch) => {
            await lastValueFrom(this.transformToObservable(await handler(batch, tx)), {
              defaultValue: undefined,
            });
          },
        };
      }),
    );
    started();
  }

  close(): Promise<void> {
    return this.consumers.onModuleDestroy();
  }

  on(): never {
    throw new Error('The batch server emits no events.');
  }

  unwrap(): never {
    throw new Error('The batch server keeps its client to itself.');
  }
}

export async function connectConsumers(app: INestApplication): Promise<void> {
  app.connectMicroservice({ strategy: app.get(BatchServer) });
  await app.startAllMicroservices();
}
