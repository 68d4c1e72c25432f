import { Injectable } from '@nestjs/common';
import { AfterCommit, BeforeCommit, Transactions, type EventOf, type Transaction } from '@openrun/database';
import { CustomerErased } from '@openrun/http';
import { Room } from './chat.entities.js';
import { Feed } from './feed.js';

type Erasures = EventOf<typeof CustomerErased>[];

@Injectable()
export class EraseMessages {
  constructor(
    private readonly transactions: Transactions,
    private readonly feed: Feed,
  ) {}

  /** Answers go too, since they quote names and addresses. The rows stay, so the sequence keeps no gap. */
  @BeforeCommit(CustomerErased)
  async erase(tx: Transaction, events: Erasures): Promise<void> {
    const roomIds = await roomsOf(tx, events);
    if (roomIds.length === 0) return;
    await tx.lock(Room, roomIds);
    await tx.execute('UPDATE chat_messages SET text = NULL WHERE room_id IN (?)', [roomIds]);
    await tx.execute('DELETE FROM chat_conversations WHERE id IN (?)', [roomIds]);
  }

  /** Apart from the erasure, or all chat would wait on the feed's head while the other modules erase. */
  @AfterCommit(CustomerErased)
  refreshInboxes(events: Erasures): Promise<void> {
    return this.transactions.run(async (tx) =>
      this.feed.add(tx, await roomsOf(tx, events), { inInbox: true }),
    );
  }
}

async function roomsOf(tx: Transaction, events: Erasures): Promise<string[]> {
  const rooms = await tx.query<{ id: string }>('SELECT id FROM chat_rooms WHERE customer_id IN (?)', [
    events.map(({ data }) => data.customerId),
  ]);
  return rooms.map(({ id }) => id);
}
