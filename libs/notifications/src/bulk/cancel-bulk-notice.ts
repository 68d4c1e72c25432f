import type { Sql } from '@openrun/database';

/** Jobs see the mark and skip what is unsent. A bulk notice that is done stays done. */
export async function cancelBulkNotice(sql: Sql, id: string): Promise<void> {
  await sql.execute(
    'UPDATE bulk_notices SET cancelled_at = ? WHERE id = ? AND cancelled_at IS NULL AND (reached IS NOT NULL OR pending > 0)',
    [new Date(), id],
  );
}
