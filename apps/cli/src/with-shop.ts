import { randomBytes } from 'node:crypto';
import type { INestApplicationContext } from '@nestjs/common';
import { readLocalShop } from '@openrun/local-stack';

/**
 * Runs a command against DATABASE_URL or, if that is not set, against the local shop that is running in DATA_DIR.
 * A command plays no role, so it is not made to supply the settings that only a role would use.
 */
export async function withShop<T>(work: (app: INestApplicationContext) => Promise<T>): Promise<T> {
  const { env } = process;
  if (!env.DATABASE_URL) {
    const local = await readLocalShop();
    if (!local)
      throw new Error('Set DATABASE_URL, or run this beside `openrun start`, with the same DATA_DIR.');
    Object.assign(env, local);
  }
  env.LOG_LEVEL ||= 'warn';
  env.JWT_SECRET ||= randomBytes(32).toString('base64url');
  env.PAYMENT_GATEWAY ||= 'sandbox';
  if (!env.KAFKA_BROKERS) env.EVENT_TRANSPORT ||= 'direct';

  const { openApplication } = await import('@openrun/server');
  const app = await openApplication();
  try {
    return await work(app);
  } finally {
    await app.close();
  }
}
