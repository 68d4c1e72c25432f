import { runAs, Unavailable, type Database } from '@openrun/database';
import { log } from '@openrun/telemetry';
import { KafkaMark } from './kafka-mark.entity.js';

const MARK_LASTS_MS = 1000;

/**
 * Restoring MySQL does not rewind Kafka, whose topics then tell of orders that no longer exist. So the database keeps
 * a count that only grows, and consumers commit it with their offsets. A higher one in Kafka gives a restore away.
 */
export class RestoreGuard {
  private latest = Promise.resolve(0);
  private advancedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly database: Database,
    private readonly prefix: string,
  ) {}

  /** The metadata for an offset commit. An older mark is safe too, so a database outage does not hold the commit up. */
  async stamp(): Promise<string> {
    if (performance.now() - this.advancedAt > MARK_LASTS_MS) {
      this.advancedAt = performance.now();
      const earlier = this.latest;
      this.latest = this.advance().catch(() => earlier);
    }
    return String(await this.latest);
  }

  /** Resolves to the reason why these topics must not be used, if the stamps on their offsets show one. */
  async objection(stamps: (string | null)[]): Promise<Unavailable | undefined> {
    const highest = stamps.reduce((most, stamp) => Math.max(most, Number(stamp) || 0), 0);
    if (highest === 0 || highest <= (await this.read())) return undefined;

    const reason =
      `Kafka has events under the prefix "${this.prefix}" that this database never wrote: it was restored ` +
      'from a backup, or another shop uses the prefix. Events wait in the outbox until you set a new KAFKA_PREFIX.';
    log.error(reason);
    return new Unavailable(reason);
  }

  private async advance(): Promise<number> {
    const row = { prefix: this.prefix, mark: 1 };
    await runAs('consumers', () => this.database.accumulate(KafkaMark, [row], ['mark']));
    return this.read();
  }

  private async read(): Promise<number> {
    const [row] = await runAs('consumers', () => this.database.find(KafkaMark, [this.prefix]));
    return row?.mark ?? 0;
  }
}
