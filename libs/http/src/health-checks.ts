import { Injectable } from '@nestjs/common';
import { Database } from '@openrun/database';

type Check = () => boolean | Promise<boolean>;

/** What must work for this instance to be given traffic. Kafka is not among it: orders are taken without. */
@Injectable()
export class HealthChecks {
  private readonly checks = new Map<string, Check>();

  constructor(database: Database) {
    this.add('database', async () => (await database.query('SELECT 1')).length === 1);
  }

  add(name: string, check: Check): void {
    this.checks.set(name, check);
  }

  async failing(): Promise<string[]> {
    const checks = [...this.checks];
    const results = await Promise.allSettled(checks.map(async ([, check]) => check()));
    const passed = results.map((result) => result.status === 'fulfilled' && result.value);
    return checks.filter((_, index) => !passed[index]).map(([name]) => name);
  }
}
