import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { recall, remember } from '@openrun/local-stack';
import { z } from 'zod';

const secretsSchema = z.object({ jwtSecret: z.string(), staffEmail: z.string(), staffPassword: z.string() });

export type ShopSecrets = z.output<typeof secretsSchema>;

/** Generated on a data directory's first start, and the same ever after. */
export async function shopSecrets(dataDir: string): Promise<ShopSecrets> {
  const file = join(dataDir, 'shop.json');
  const kept = await recall(file, secretsSchema);
  if (kept) return kept;

  const secrets = {
    jwtSecret: randomBytes(32).toString('hex'),
    // Its own address, in case DATABASE_URL names a database that another data directory has used.
    staffEmail: `staff-${randomBytes(2).toString('hex')}@example.com`,
    staffPassword: randomBytes(10).toString('hex'),
  };
  await remember(file, secrets);
  return secrets;
}
