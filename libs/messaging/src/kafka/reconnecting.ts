import { Unavailable } from '@openrun/database';
import { Unsendable } from '../transport.js';
import { disconnect, within } from './deadlines.js';

const DEADLINE_MS = 12_000;

interface Client {
  connect(): Promise<void>;
  disconnect(): Promise<void>;
}

/** A client that connects on first use, and is replaced after a failure, along with all it believed about the cluster. */
export class Reconnecting<Kind extends Client> {
  private current: { client: Kind; connected: Promise<void> } | undefined;

  constructor(private readonly create: () => Kind) {}

  async use<T>(work: (client: Kind) => Promise<T>): Promise<T> {
    if (!this.current) {
      const client = this.create();
      this.current = { client, connected: client.connect() };
    }
    const { current } = this;
    const result = current.connected.then(() => work(current.client));
    try {
      return await within(DEADLINE_MS, result);
    } catch (cause) {
      if (cause instanceof Unsendable) throw cause;
      if (this.current === current) this.current = undefined;
      // Not before it has given up, or its next retry would open a connection that nothing closes.
      void Promise.allSettled([result]).then(() => disconnect(current.client));
      throw cause instanceof Unavailable ? cause : new Unavailable('Kafka is unreachable.', { cause });
    }
  }

  async close(): Promise<void> {
    const { current } = this;
    this.current = undefined;
    if (current) await disconnect(current.client);
  }
}
