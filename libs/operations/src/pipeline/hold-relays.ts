import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { runAs } from '@openrun/database';
import { DataSource } from 'typeorm';
import { BrokerProgress, totalLag } from './broker-progress.js';

const CATCH_UP_MS = 60_000;

/** For backups, which cannot hold an event that exists only in Kafka. */
@Injectable()
export class HoldRelays {
  constructor(
    private readonly dataSource: DataSource,
    private readonly broker: BrokerProgress,
  ) {}

  /**
   * Throughout `work`, every committed event is either handled or still in the outbox. A relay must read its lanes to
   * delete what it has sent, so locking them stops all relays, until the work or this process ends.
   */
  async during<T>(work: () => Promise<T>): Promise<T> {
    const runner = this.dataSource.createQueryRunner();
    await runAs('maintenance', () => runner.connect());
    try {
      await runner.startTransaction();
      await runner.query('SELECT lane FROM relay_lanes ORDER BY lane FOR UPDATE');
      await this.consumersCatchUp();
      const result = await work();
      await runner.commitTransaction().catch((cause: unknown) => {
        throw new Error('The hold was lost before the work ended. Run it again.', { cause });
      });
      return result;
    } finally {
      if (runner.isTransactionActive) await runner.rollbackTransaction().catch(() => undefined);
      await runner.release();
    }
  }

  private async consumersCatchUp(): Promise<void> {
    for (const deadline = Date.now() + CATCH_UP_MS; Date.now() < deadline; await sleep(100)) {
      const progress = await this.broker.read(deadline - Date.now());
      if (progress && totalLag(progress) === 0) return;
    }
    throw new Error(
      `The consumers did not catch up within ${CATCH_UP_MS / 1000} s. See \`openrun pipeline\`.`,
    );
  }
}
