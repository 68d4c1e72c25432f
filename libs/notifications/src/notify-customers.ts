import { Controller } from '@nestjs/common';
import { groupBy, type ShopEvent, type Transaction } from '@openrun/database';
import { Consumes } from '@openrun/messaging';
import { KINDS } from './kinds/kinds.js';
import type { Facts } from './notice.entities.js';
import { PostNotices, type Draft } from './post-notices.js';

const KINDS_OF_EVENT = groupBy(KINDS, ({ event }) => event);

@Controller()
export class NotifyCustomers {
  constructor(private readonly notices: PostNotices) {}

  @Consumes('notifications', [...KINDS_OF_EVENT.keys()].filter((event) => event !== undefined), {
    patient: true,
  })
  async notifyAll(tx: Transaction, events: ShopEvent<Facts>[]): Promise<void> {
    await this.notices.post(tx, events.flatMap(draftsFor));
  }
}

function draftsFor({ definition, data, traceparent }: ShopEvent<Facts>): Draft[] {
  return KINDS_OF_EVENT.get(definition)!.flatMap((kind) => {
    const customerId = kind.to ? kind.to(data) : (data.customerId as string);
    if (!customerId) return [];
    const orderId = (data.orderId as string | undefined) ?? null;
    const facts = Object.fromEntries((kind.keep ?? []).map((field) => [field, data[field]]));
    return { customerId, type: kind.type, orderId, facts, traceparent };
  });
}
