import type { Traced } from '@openrun/telemetry';
import type { z } from 'zod';

export interface EventDefinition<Data = unknown> {
  /** In the past tense, as `order.placed`. */
  type: string;
  description: string;
  /** The data is plain JSON, with times as RFC 3339 text, and holds no contact details. */
  schema: z.ZodType<Data>;
  /** With a topic the event goes through the outbox. Without one, only commit listeners see it. */
  topic?: string;
  /** The thing that a consumer changes. Events with one key keep their order. */
  key(data: Data): string;
}

export interface ShopEvent<Data = unknown> extends Traced {
  id: string;
  definition: EventDefinition<Data>;
  time: Date;
  data: Data;
}

export type DataOf<Definition> = Definition extends EventDefinition<infer Data> ? Data : never;

export type EventOf<Definition> = ShopEvent<DataOf<Definition>>;

const definitions = new Map<string, EventDefinition>();

/** Every event of the imported modules, by type. */
export const definedEvents: ReadonlyMap<string, EventDefinition> = definitions;

export function defineEvent<Data>(definition: EventDefinition<Data>): EventDefinition<Data> {
  if (definitions.has(definition.type)) throw new Error(`The event ${definition.type} is defined twice.`);
  definitions.set(definition.type, definition);
  return definition;
}
