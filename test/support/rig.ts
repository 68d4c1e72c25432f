import { Controller, Inject, type INestMicroservice, type Type } from '@nestjs/common';
import { Test } from '@nestjs/testing';
import {
  DatabaseModule,
  DatabaseSettings,
  defineEvent,
  ROLES,
  Transactions,
  type DataOf,
  type EventOf,
  type Role,
  type Transaction,
} from '@openrun/database';
import {
  BatchServer,
  Consumes,
  defineJob,
  JobRunner,
  Jobs,
  MessagingModule,
  MessagingSettings,
  Transport,
  type JobDefinition,
  type NewJob,
  type RunningJob,
} from '@openrun/messaging';
import { log } from '@openrun/telemetry';
import { register } from 'prom-client';
import { z } from 'zod';
import { eventually } from './eventually.js';
import { toEnvironment, type Settings } from './instance.js';
import type { Shop } from './shop.js';
import { createTestDatabase, type TestDatabase } from './test-database.js';

log.level = process.env.SHOW_LOG ? 'debug' : 'silent';

export const Noted = defineEvent({
  type: 'test.noted',
  description: 'The nth thing happened to a key.',
  topic: 'notes',
  schema: z.object({ key: z.string(), n: z.int(), padding: z.string().optional() }),
  key: ({ key }) => key,
});

export type Note = DataOf<typeof Noted>;

export const range = (length: number) => Array.from({ length }, (_, n) => n);

export const notes = (key: string, count: number, fields = {}): Note[] =>
  range(count).map((n) => ({ key, n, ...fields }));

/** A promise that the test settles. */
export function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

/** The sum of a counter in this test file's process. */
export async function counted(name: string, labels: Record<string, string> = {}) {
  const { values } = await register.getSingleMetric(name)!.get();
  return values
    .filter((entry) => Object.entries(labels).every(([label, value]) => entry.labels[label] === value))
    .reduce((sum, { value }) => sum + value, 0);
}

/** Writes a row for each event that it is given. The table has no unique key, so a repeat shows. */
@Controller()
class Recorder {
  constructor(@Inject('rig') private readonly rig: Pick<Rig, 'onNotes'>) {}

  @Consumes('recorder', [Noted])
  async record(tx: Transaction, events: EventOf<typeof Noted>[]) {
    const rows = events.map(({ data }) => [data.key, data.n]);
    await tx.execute('INSERT INTO effects (note_key, n) VALUES ?', [rows]);
    await this.rig.onNotes?.(
      tx,
      events.map(({ data }) => data),
    );
  }
}

interface Options {
  roles?: readonly Role[];
  providers?: Type[];
  controllers?: Type[];
}

/** The database and messaging libraries in the test's own process, with one event and one consumer and no HTTP. */
export class Rig {
  /** Runs at the end of the consumer's handler. */
  onNotes?: (tx: Transaction, notes: Note[]) => unknown;
  private app?: INestMicroservice;
  private readonly peers: Rig[] = [];

  private constructor(
    readonly database: TestDatabase,
    readonly settings: Settings,
  ) {}

  /** With a database and topics of its own, and not yet started. It uses the direct transport unless told otherwise. */
  static async prepare(settings: Settings = {}) {
    const database = await createTestDatabase(settings.DATABASE_URL as string | undefined);
    return new Rig(database, {
      EVENT_TRANSPORT: 'direct',
      KAFKA_BROKERS: process.env.KAFKA_BROKERS,
      KAFKA_PREFIX: database.name,
      KAFKA_PARTITIONS: 2,
      JOB_BACKOFF_MS: 20,
      DATABASE_WAIT_MS: 20_000,
      ...settings,
      DATABASE_URL: database.url,
    });
  }

  static async open(settings: Settings = {}, options: Options = {}) {
    return (await Rig.prepare(settings)).start({}, options);
  }

  /** On a shop's database and topics. Start it first: it refuses a database with migrations that it does not know. */
  static beside({ database, settings }: Shop, options: Options) {
    return new Rig(database, settings).start({}, options);
  }

  async start(settings: Settings = {}, { roles = ROLES, providers = [], controllers = [] }: Options = {}) {
    await this.database.query(
      'CREATE TABLE IF NOT EXISTS effects (id INT AUTO_INCREMENT PRIMARY KEY, note_key VARCHAR(64), n INT, KEY (note_key)) CHARSET utf8mb4',
    );
    const environment = toEnvironment({ ...this.settings, ...settings });
    const module = await Test.createTestingModule({
      imports: [DatabaseModule.forRoot(roles), MessagingModule],
      controllers: [Recorder, ...controllers],
      providers: [{ provide: 'rig', useValue: this }, ...providers],
    })
      .overrideProvider(DatabaseSettings)
      .useValue(new DatabaseSettings(environment))
      .overrideProvider(MessagingSettings)
      .useValue(new MessagingSettings(environment))
      .setLogger({ log() {}, warn() {}, error() {} })
      .compile();
    this.app = module.createNestMicroservice({ strategy: module.get(BatchServer) });
    await this.app.listen();
    return this;
  }

  /** A second instance on the same database and topics. */
  addPeer(settings: Settings = {}, options: Options = {}) {
    const peer = new Rig(this.database, this.settings);
    this.peers.push(peer);
    return peer.start(settings, options);
  }

  get<T>(type: abstract new (...args: any[]) => T): T {
    return this.app!.get(type);
  }

  run<T>(work: (tx: Transaction) => Promise<T>) {
    return this.get(Transactions).run(work);
  }

  publish(batch: Note[]) {
    return this.run(async (tx) => batch.forEach((note) => tx.publish(Noted, note)));
  }

  /** The numbers that took effect for a key, in the order that they did. */
  async effectsOf(key: string): Promise<number[]> {
    const rows = await this.database.query('SELECT n FROM effects WHERE note_key = ? ORDER BY id', [key]);
    return rows.map(({ n }) => n);
  }

  async count(from: string): Promise<number> {
    return (await this.database.query(`SELECT COUNT(*) AS count FROM ${from}`))[0].count;
  }

  /** Declares a kind of job whose payload is a number, and gives it a handler. */
  handle(
    definition: { kind: string; concurrency?: number; deadlineMs?: number; maxFailures?: number },
    run: (job: RunningJob<number>) => Promise<void>,
  ) {
    const kind = defineJob({ schema: z.number(), ...definition });
    this.get(JobRunner).handle(kind, { run });
    return kind;
  }

  enqueue(kind: JobDefinition<number>, jobs: NewJob<number>[]) {
    return this.run((tx) => this.get(Jobs).enqueue(tx, kind, jobs));
  }

  async jobs(where: string, parameters: unknown[] = []) {
    const rows = await this.database.query(`SELECT * FROM jobs WHERE ${where} ORDER BY id`, parameters);
    return rows.map((row) => ({
      ...row,
      payload: JSON.parse(row.payload),
      history: JSON.parse(row.history),
    }));
  }

  async stop() {
    const { app } = this;
    this.app = undefined;
    await app?.close();
  }

  async close() {
    await Promise.all([this, ...this.peers].map((rig) => rig.stop()));
    await this.database.drop();
  }
}

/** Waits until events 0 to `count - 1` of the key have taken effect: each once, and in order. */
export function expectEffects(rig: Rig, key: string, count: number) {
  return eventually(async () => expect(await rig.effectsOf(key)).toEqual(range(count)));
}

/** Waits until `SELECT COUNT(*) FROM <from>` gives `count`. */
export function expectCount({ database }: { database: TestDatabase }, from: string, count: number) {
  return eventually(async () =>
    expect(await database.query(`SELECT COUNT(*) AS count FROM ${from}`)).toEqual([{ count }]),
  );
}

/** Waits until exactly one job fits, and returns it. */
export function expectJob(rig: Rig, where: string, parameters: unknown[] = []) {
  return eventually(async () => {
    const jobs = await rig.jobs(where, parameters);
    expect(jobs).toHaveLength(1);
    return jobs[0];
  });
}

/** Waits until the outbox is empty and the consumers have confirmed all that was sent. */
export async function expectDrained(rig: Rig) {
  await expectCount(rig, 'outbox', 0);
  await eventually(async () => {
    for (const { lag } of await rig.get(Transport).progress()) expect(lag).toBe(0);
  });
}
