import { Unavailable } from '@openrun/database';
import { Unsendable } from '../transport.js';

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
    try {
      await current.connected;
      return await work(current.client);
    } catch (cause) {
      if (cause instanceof Unsendable) throw cause;
      if (this.current === current) void this.close();
      throw cause instanceof Unavailable ? cause : new Unavailable('Kafka is unreachable.', { cause });
    }
  }

  async close(): Promise<void> {
    const { current } = this;
    this.current = undefined;
    await current?.client.disconnect().catch(() => undefined);
  }
}
