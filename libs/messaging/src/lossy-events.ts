import { Injectable } from '@nestjs/common';
import { eventIds, type EventDefinition } from '@openrun/database';
import { seal, toMessage } from './cloud-events.js';
import { Transport } from './transport.js';

/** For events that are frequent and may be lost. They go straight to the transport, past the outbox. */
@Injectable()
export class LossyEvents {
  constructor(private readonly transport: Transport) {}

  /** Throws if the broker is away. Nothing retries. */
  send<Data>(definition: EventDefinition<Data>, batch: Data[]): Promise<void> {
    const time = new Date();
    const ids = eventIds();
    return this.transport.send(
      batch.map((data) => toMessage(seal({ id: ids.next().value, definition, time, data }))),
    );
  }
}
