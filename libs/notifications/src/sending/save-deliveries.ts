import type { Transaction } from '@openrun/database';
import { BulkNotice } from '../bulk/bulk-notice.entity.js';
import { Delivery } from '../notice.entities.js';

const COUNTER = {
  pending: 'pending',
  retrying: 'pending',
  sent: 'sent',
  failed: 'failed',
  skipped: 'skipped',
} as const;

export function lockDeliveries(tx: Transaction, noticeIds: string[]): Promise<Delivery[]> {
  return tx.find(Delivery, noticeIds, 'FOR UPDATE');
}

/** Replaces locked deliveries, and moves the counters of their bulk notices to match. */
export async function saveDeliveries(tx: Transaction, before: Delivery[], after: Delivery[]): Promise<void> {
  const updatedAt = new Date();
  await tx.upsert(
    Delivery,
    after.map((delivery) => ({ ...delivery, updatedAt })),
    ['status', 'jobId', 'attempts', 'resends', 'cause', 'providerId', 'updatedAt'],
  );

  const bulks = await tx.lock(
    BulkNotice,
    after.flatMap(({ bulkId }) => bulkId ?? []),
  );
  for (const { bulkId, status } of before) if (bulkId) bulks.get(bulkId)![COUNTER[status]] -= 1;
  for (const { bulkId, status } of after) if (bulkId) bulks.get(bulkId)![COUNTER[status]] += 1;
  await tx.upsert(BulkNotice, [...bulks.values()], ['pending', 'sent', 'failed', 'skipped']);
}
