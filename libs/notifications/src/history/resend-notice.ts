import { Injectable } from '@nestjs/common';
import { Transactions, type Transaction } from '@openrun/database';
import { IdempotencyKeys, notFound, Problem, type IdempotentRequest } from '@openrun/http';
import { Accounts } from '@openrun/identity';
import { Jobs } from '@openrun/messaging';
import { Channels } from '../channels/channels.js';
import { isUnderWay, Notice, type ChannelName } from '../notice.entities.js';
import { DeliveryQueue, newDelivery } from '../sending/delivery-queue.js';
import { lockDeliveries, saveDeliveries } from '../sending/save-deliveries.js';

@Injectable()
export class ResendNotice {
  constructor(
    private readonly transactions: Transactions,
    private readonly accounts: Accounts,
    private readonly channels: Channels,
    private readonly queue: DeliveryQueue,
    private readonly jobs: Jobs,
  ) {}

  resend(id: string, only: ChannelName | undefined, request: IdempotentRequest): Promise<string> {
    return this.transactions.run(async (tx) => {
      const notice = (await tx.lock(Notice, [id])).get(id);
      if (!notice?.customerId) throw notFound('notification');
      return IdempotencyKeys.once(tx, request, async () => {
        await this.queueAgain(tx, notice, await this.channelsFor(tx, notice, only));
        return id;
      });
    });
  }

  private async channelsFor(
    tx: Transaction,
    { customerId, type }: Notice,
    only: ChannelName | undefined,
  ): Promise<ChannelName[]> {
    const contact = (await this.accounts.contactsOf(tx, [customerId!])).get(customerId!);
    const names = this.channels.configured
      .filter((channel) => channel.name === (only ?? channel.name) && channel.addressOf(contact, type))
      .map(({ name }) => name);
    if (names.length > 0) return names;
    throw new Problem(
      409,
      'unreachable',
      `The notice cannot go by ${only ?? 'any channel'}: it is not set up for this type, or the customer has no address there or turned it off.`,
    );
  }

  /** A delivery that is still under way is only hurried, since a second one would arrive as a duplicate. */
  private async queueAgain(tx: Transaction, notice: Notice, names: ChannelName[]): Promise<void> {
    const earlier = (await lockDeliveries(tx, [notice.id])).filter(({ channel }) => names.includes(channel));
    await this.jobs.retry(
      tx,
      earlier.filter(isUnderWay).map(({ jobId }) => jobId!),
    );

    const again = names.flatMap((name) => {
      const last = earlier.find(({ channel }) => channel === name);
      return last && isUnderWay(last)
        ? []
        : { ...newDelivery(notice, name), resends: (last?.resends ?? 0) + 1 };
    });
    await saveDeliveries(
      tx,
      earlier.filter((delivery) => !isUnderWay(delivery)),
      await this.queue.assign(tx, again),
    );
  }
}
