import { join } from 'node:path';
import { z } from 'zod';
import { recall, remember } from './remembered.js';
import type { Transport } from './stack-env.js';

const TransportName = z.enum(['kafka', 'direct']);

/**
 * The transport that a data directory must use, or undefined if either will do. It keeps the one it began
 * with: events that are in Kafka and not yet consumed would be lost to the direct transport.
 */
export async function requiredTransport(dir: string, env: NodeJS.ProcessEnv): Promise<Transport | undefined> {
  const setting = TransportName.optional().safeParse(env.EVENT_TRANSPORT || undefined);
  if (!setting.success) throw new Error('EVENT_TRANSPORT must be kafka or direct.');
  const asked = setting.data ?? (env.KAFKA_BROKERS ? 'kafka' : undefined);

  const kept = (await recall(fileIn(dir), z.object({ transport: TransportName })))?.transport;
  if (kept && asked && kept !== asked) {
    const variable = setting.data ? 'EVENT_TRANSPORT' : 'KAFKA_BROKERS';
    throw new Error(
      `${dir} began on the ${kept} transport and keeps it. Unset ${variable}, or set another DATA_DIR.`,
    );
  }
  return kept ?? asked;
}

export function keepTransport(dir: string, transport: Transport): Promise<void> {
  return remember(fileIn(dir), { transport });
}

function fileIn(dir: string): string {
  return join(dir, 'transport.json');
}
