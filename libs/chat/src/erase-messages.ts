import { Injectable } from '@nestjs/common';
import { BeforeCommit, type EventOf, type Transaction } from '@openrun/database';
import { CustomerErased } from '@openrun/http';
import { Room } from './chat.entities.js';

@Injectable()
export class EraseMessages {
  /** Answers go too, since they quote names and addresses. The rows stay, so the sequence keeps no gap. */
  @BeforeCommit(CustomerErased)
  async erase(tx: Transaction, events: EventOf<typeof CustomerErased>[]): Promise<void> {
    const rooms = await tx.query<{ id: string }>('SELECT id FROM chat_rooms WHERE customer_id IN (?)', [
      events.map(({ data }) => data.customerId),
    ]);
    const roomIds = rooms.map(({ id }) => id);
    if (roomIds.length === 0) return;
    await tx.lock(Room, roomIds);
    await tx.execute('UPDATE chat_messages SET text = NULL WHERE room_id IN (?)', [roomIds]);
    await tx.execute('DELETE FROM chat_conversations WHERE id IN (?)', [roomIds]);
  }
}
