import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { Client, JWT_SECRET, ok, signToken } from './client.js';
import { eventually } from './eventually.js';
import { CLI, startInstance, toEnvironment, type Instance, type Settings } from './instance.js';
import { createTestDatabase, type TestDatabase } from './test-database.js';

type InstanceOptions = Parameters<typeof startInstance>[1];

/** A shop with a database and topics of its own, served by the built server. SHOW_LOG=1 shows the server's log. */
export class Shop {
  readonly instances: Instance[] = [];

  private constructor(
    readonly database: TestDatabase,
    readonly settings: Settings,
  ) {}

  /** With no instance running yet. A DATABASE_URL among the settings names the server to make the database on. */
  static async prepare(settings: Settings = {}) {
    const database = await createTestDatabase(settings.DATABASE_URL as string | undefined);
    return new Shop(database, {
      PORT: 0,
      JWT_SECRET,
      PAYMENT_GATEWAY: 'sandbox',
      SANDBOX_LATENCY_MS: 0,
      EVENT_TRANSPORT: process.env.EVENT_TRANSPORT,
      KAFKA_BROKERS: process.env.KAFKA_BROKERS,
      KAFKA_PREFIX: database.name,
      KAFKA_PARTITIONS: 2,
      JOB_BACKOFF_MS: 50,
      DATABASE_WAIT_MS: 20_000,
      ...settings,
      DATABASE_URL: database.url,
    });
  }

  static async open(settings: Settings = {}) {
    const shop = await Shop.prepare(settings);
    await shop.addInstance();
    return shop;
  }

  async addInstance(settings: Settings = {}, options: InstanceOptions = {}) {
    const instance = await startInstance({ ...this.settings, ...settings }, options);
    this.instances.push(instance);
    void instance.exited.then(() => this.instances.splice(this.instances.indexOf(instance), 1));
    return instance;
  }

  /** The oldest instance that is still running. */
  get url() {
    return this.instances[0]!.url;
  }

  get anonymous() {
    return new Client(this.url);
  }

  get staff() {
    return new Client(this.url, 'staff', signToken({ sub: 'staff', role: 'staff' }));
  }

  customer(id: string = randomUUID()) {
    return new Client(this.url, id, signToken({ sub: id }));
  }

  addProduct(fields: object = {}) {
    return ok(
      this.staff.post('/v1/admin/products', {
        sku: randomUUID(),
        name: 'Trail shoe',
        price: 10_000,
        stock: 100,
        ...fields,
      }),
    );
  }

  async stockOf({ id }: { id: string }): Promise<number> {
    return (await ok(this.staff.get(`/v1/admin/products/${id}`))).stock;
  }

  /** Waits until every event is consumed and every job has ended. */
  async idle(timeoutMs?: number) {
    let calm = 0;
    await eventually(async () => {
      const pipeline = await ok(this.staff.get('/v1/admin/pipeline'));
      // The three are not read at one instant, and work may be passing from one to another.
      const { brokerReachable, outboxPending, consumerLag, jobsPending } = pipeline;
      calm = brokerReachable && outboxPending + consumerLag + jobsPending === 0 ? calm + 1 : 0;
      if (calm < 2) throw new Error(`The pipeline is busy: ${JSON.stringify(pipeline)}`);
    }, timeoutMs);
  }

  /** Runs an `openrun` command with this shop's settings. */
  cli(args: string[], settings: Settings = {}) {
    return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
      const env = toEnvironment({ ...this.settings, ...settings });
      execFile(process.execPath, [CLI, ...args], { env }, (error, stdout, stderr) =>
        resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
      );
    });
  }

  async close() {
    await Promise.all(this.instances.map((instance) => instance.kill()));
    await this.database.drop();
  }
}
