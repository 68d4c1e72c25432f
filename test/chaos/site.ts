import type { ServerProcess } from '@openrun/local-stack';
import { Pool } from 'undici';
import { eventually, Shop, type Instance } from '../support/index.js';
import { withPrivateStack } from '../support/private-stack.js';
import { TcpProxy } from '../support/tcp-proxy.js';

/** Short holds, leases and sessions, so that faults of a few seconds outlast them. Nothing here touches durability. */
const SETTINGS = {
  ORDER_HOLD_MINUTES: 0.2,
  RELAY_LEASE_MS: 3000,
  KAFKA_SESSION_TIMEOUT_MS: 4000,
  KAFKA_PARTITIONS: 4,
  SANDBOX_LATENCY_MS: 20,
  JOB_BACKOFF_MS: 500,
  DATABASE_WAIT_MS: undefined,
};

/** One of the two places where an instance runs, with the clients' connections to it. */
export class Slot {
  instance!: Instance;
  connections!: Pool;
  private meantToRun = false;

  constructor(
    private readonly start: () => Promise<Instance>,
    private readonly problems: string[],
  ) {}

  /** Tries again as a supervisor would, since an instance cannot start while MySQL is away. */
  async fill() {
    this.instance = await eventually(this.start, 120_000);
    this.meantToRun = true;
    const { exited, log } = this.instance;
    void exited.then((code) => {
      if (this.meantToRun)
        this.problems.push(`An instance ended with ${code}:\n${log.slice(-20).join('\n')}`);
    });
    this.reconnect();
  }

  end(how: 'kill' | 'stop') {
    this.meantToRun = false;
    return this.instance[how]();
  }

  reconnect() {
    void this.connections?.destroy();
    this.connections = new Pool(this.instance.url);
  }
}

/** Everything that can break. */
export interface Site {
  shop: Shop;
  slots: Slot[];
  mysql: ServerProcess;
  kafka: ServerProcess;
  /** The instances' way to each server. */
  toMysql: TcpProxy;
  toKafka: TcpProxy;
  /** Every instance that has run, for its log. */
  history: Instance[];
}

/** The servers are always private, whatever the environment names. */
export async function withSite(problems: string[], work: (site: Site) => Promise<void>) {
  const toKafka = await TcpProxy.start();
  const properties = ({ port }: { port: number }) => {
    toKafka.targetPort = port;
    return { 'advertised.listeners': `PLAINTEXT://127.0.0.1:${toKafka.port}` };
  };

  await withPrivateStack({ env: { EVENT_TRANSPORT: 'kafka' }, kafka: { properties } }, async (stack) => {
    const [mysql, kafka] = [stack.mysql!, stack.kafka!.nodes[0]!];
    const toMysql = await TcpProxy.start(mysql.port);
    const shop = await Shop.prepare({ ...SETTINGS, KAFKA_BROKERS: `127.0.0.1:${toKafka.port}` });
    const history: Instance[] = [];
    const start = async () => {
      const instance = await shop.addInstance({ DATABASE_URL: toMysql.through(shop.database.url) });
      history.push(instance);
      return instance;
    };
    // A frozen instance would not hear Ctrl-C.
    process.once('exit', () => shop.instances.forEach((instance) => void instance.kill()));

    const slots = [new Slot(start, problems), new Slot(start, problems)];
    await Promise.all(slots.map((slot) => slot.fill()));
    try {
      await work({ shop, slots, mysql, kafka, toMysql, toKafka, history });
    } finally {
      await Promise.all([...slots.map((slot) => slot.end('kill')), kafka.kill(), mysql.kill()]);
    }
  });
}
