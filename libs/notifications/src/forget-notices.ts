import { Injectable } from '@nestjs/common';
import { BeforeCommit, firstIdAt, Retention, type EventOf, type Transaction } from '@openrun/database';
import { CustomerErased } from '@openrun/http';
import { NotificationSettings } from './notifications.settings.js';

const DAY_MS = 86_400_000;

@Injectable()
export class ForgetNotices {
  constructor(retention: Retention, { NOTICE_RETENTION_DAYS }: NotificationSettings) {
    const keepMs = NOTICE_RETENTION_DAYS * DAY_MS;
    const parameters = (cutoff: Date): string[] => [firstIdAt(cutoff.getTime())];
    retention.add({ table: 'notices', where: 'id < ?', parameters, keepMs });
    retention.add({ table: 'notice_deliveries', where: 'notice_id < ?', parameters, keepMs });
    // Its notices are younger than it is, and take their text from it.
    retention.add({ table: 'bulk_notices', where: 'id < ?', parameters, keepMs: 2 * keepMs });
  }

  /** A delivery that is still under way then finds nobody to send to, and is skipped. */
  @BeforeCommit(CustomerErased)
  async forget(tx: Transaction, events: EventOf<typeof CustomerErased>[]): Promise<void> {
    const customerIds = events.map(({ data }) => data.customerId);
    // The provider's id leads to the address in the provider's own records.
    await tx.execute(
      `UPDATE notices FORCE INDEX (by_customer) STRAIGHT_JOIN notice_deliveries ON notice_id = notices.id
       SET provider_id = NULL WHERE customer_id IN (?)`,
      [customerIds],
    );
    await tx.execute(
      "UPDATE notices FORCE INDEX (by_customer) SET customer_id = NULL, facts = '{}', read_at = NULL WHERE customer_id IN (?)",
      [customerIds],
    );
  }
}
