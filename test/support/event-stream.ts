import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import type { Client } from './client.js';

export interface ServerEvent {
  id?: string;
  event: string;
  data: any;
}

interface Options {
  lastEventId?: number | string;
  /** Takes each event, instead of `events`. */
  onEvent?: (event: ServerEvent) => void;
}

/** Opens a stream of server-sent events, and resolves once the server has accepted it. */
export async function openStream(
  { url, token }: Pick<Client, 'url' | 'token'>,
  path: string,
  { lastEventId, onEvent }: Options = {},
) {
  const headers = {
    authorization: `Bearer ${token}`,
    ...(lastEventId !== undefined && { 'last-event-id': String(lastEventId) }),
  };
  const [response]: IncomingMessage[] = await once(get(url + path, { headers, agent: false }), 'response');
  if (response.statusCode !== 200)
    throw new Error(`The stream was refused with ${response.resume().statusCode}`);

  const events: ServerEvent[] = [];
  const take = onEvent ?? ((event) => events.push(event));
  let fields: Record<string, string> = {};
  createInterface(response)
    // A stream that is cut ends with an error, which `closed` reports.
    .on('error', () => {})
    .on('line', (line) => {
      const [, name, value] = /^(\w+): (.*)$/s.exec(line) ?? [];
      if (name) fields[name] = value;
      if (line !== '') return;
      if (fields.data) take({ id: fields.id, event: fields.event, data: JSON.parse(fields.data) });
      fields = {};
    });
  return {
    events,
    get closed() {
      return response.closed;
    },
    pause: () => void response.pause(),
    resume: () => void response.resume(),
    close: () => void response.destroy(),
  };
}
