import { definedEvents, type EventDefinition } from '@openrun/database';

/** Every event that leaves its transaction. Call it late: a module's events are defined as it is imported. */
export function subscribableEvents(): EventDefinition[] {
  return [...definedEvents.values()]
    .filter(({ topic }) => topic)
    .sort((one, other) => one.type.localeCompare(other.type));
}
