import { Injectable } from '@nestjs/common';
import { newId, type Transaction } from '@openrun/database';
import { Accounts } from '@openrun/identity';
import type { Traced } from '@openrun/telemetry';
import type { BulkNotice } from './bulk/bulk-notice.entity.js';
import { Channels } from './channels/channels.js';
import { findRepeats } from './find-repeats.js';
import { Delivery, Notice } from './notice.entities.js';
import { DeliveryQueue, newDelivery } from './sending/delivery-queue.js';

export interface Draft extends Pick<Notice, 'type' | 'orderId' | 'facts'>, Traced {
  customerId: string;
}

@Injectable()
export class PostNotices {
  constructor(
    private readonly accounts: Accounts,
    private readonly channels: Channels,
    private readonly queue: DeliveryQueue,
  ) {}

  /** Puts notices in inboxes and queues them on the channels that reach each customer. Returns how many it queued. */
  async post(tx: Transaction, drafts: Draft[], bulk?: BulkNotice): Promise<number> {
    const common = { bulkId: bulk?.id ?? null, readAt: null, createdAt: new Date() };
    const notices = drafts.map((draft) => ({ id: newId(), ...draft, ...common }));
    const repeats = await findRepeats(tx, notices);
    await tx.insert(Notice, notices);

    const channels = this.channels.configured.filter(({ name }) => bulk?.channels.includes(name) ?? true);
    if (channels.length === 0) return 0;
    const contacts = await this.accounts.contactsOf(
      tx,
      drafts.map(({ customerId }) => customerId),
    );
    const deliveries = notices
      .filter(({ id }) => !repeats.has(id))
      .flatMap((notice) =>
        channels
          .filter((channel) => channel.addressOf(contacts.get(notice.customerId), notice.type))
          .map(({ name }) => ({ ...newDelivery(notice, name), traceparent: notice.traceparent })),
      );
    await tx.insert(Delivery, await this.queue.assign(tx, deliveries));
    return deliveries.length;
  }
}
