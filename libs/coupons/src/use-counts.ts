import { randomInt } from 'node:crypto';
import type { Sql, Transaction } from '@openrun/database';

/** A campaign's count of used coupons is the sum of this many rows, so orders seldom wait for each other. */
const STRIPES = 32;

/** Counts coupons that the transaction has locked as used (1) or given back (-1). */
export async function countUses(tx: Transaction, couponIds: string[], change: 1 | -1): Promise<void> {
  await tx.execute(
    `INSERT INTO coupon_use_counts (campaign_id, stripe, used)
     SELECT campaign_id, ?, ? * COUNT(*) FROM coupons FORCE INDEX (PRIMARY)
     WHERE id IN (?) GROUP BY campaign_id ORDER BY campaign_id
     ON DUPLICATE KEY UPDATE used = used + VALUES(used)`,
    [randomInt(STRIPES), change, couponIds],
  );
}

/** By campaign. One whose coupons were never used is left out. */
export async function readUseCounts(sql: Sql, campaignIds: string[]): Promise<Map<string, number>> {
  if (campaignIds.length === 0) return new Map();
  const rows = await sql.query<{ id: string; used: number }>(
    'SELECT campaign_id AS id, SUM(used) AS used FROM coupon_use_counts WHERE campaign_id IN (?) GROUP BY campaign_id',
    [campaignIds],
  );
  return new Map(rows.map(({ id, used }) => [id, used]));
}
