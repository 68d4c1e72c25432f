import { randomUUID } from 'node:crypto';

interface Event {
  type: string;
  topic: string;
  key: string;
  time?: number;
  data: unknown;
}

/** Commits events that no route would publish, such as broken or belated ones. */
export function writeToOutbox(
  database: { query(sql: string, parameters: unknown[]): Promise<unknown> },
  events: Event[],
) {
  return database.query('INSERT INTO outbox (lane, time, event_count, events) VALUES (0, NOW(3), ?, ?)', [
    events.length,
    JSON.stringify(events.map((event) => ({ id: randomUUID(), time: Date.now(), ...event }))),
  ]);
}
