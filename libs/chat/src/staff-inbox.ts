import { Injectable } from '@nestjs/common';
import { Database, Transactions } from '@openrun/database';
import { notFound, Problem, toPage, type Page } from '@openrun/http';
import { Conversation, Room } from './chat.entities.js';
import type { InboxItem, InboxQuery } from './chat.schemas.js';
import { findMessages } from './chat.store.js';
import { toMessageView } from './chat.views.js';
import { Feed } from './feed.js';
import type { Reader } from './reader.js';
import { Rooms } from './rooms.js';

const SORTS = {
  awaiting: { index: 'awaiting', column: 'awaiting_since', by: 'awaitingSince', next: '>', direction: 'ASC' },
  all: { index: 'latest', column: 'last_written_at', by: 'lastWrittenAt', next: '<', direction: 'DESC' },
} as const;

@Injectable()
export class StaffInbox {
  constructor(
    private readonly database: Database,
    private readonly transactions: Transactions,
    private readonly rooms: Rooms,
    private readonly feed: Feed,
  ) {}

  async list(reader: Reader, { show, cursor, limit }: InboxQuery): Promise<Page<InboxItem>> {
    const { index, column, by, next, direction } = SORTS[show];
    const where = cursor ? `${column} ${next} ? OR ${column} = ? AND id ${next} ?` : `${column} IS NOT NULL`;
    const conversations = await this.database.select(
      Conversation,
      `FORCE INDEX (${index}) WHERE ${where} ORDER BY ${column} ${direction}, id ${direction} LIMIT ?`,
      [...(cursor ? [cursor.at, cursor.at, cursor.id] : []), limit + 1],
    );
    const page = toPage(conversations, limit, (conversation) => [
      conversation[by]!.getTime(),
      conversation.id,
    ]);
    return { ...page, items: await this.present(page.items, reader) };
  }

  /** Takes a room out of the inbox without an answer, unless the customer has written since `seenSeq`. */
  dismiss(roomId: string, seenSeq = Infinity): Promise<void> {
    return this.transactions.run(async (tx) => {
      if ((await tx.lock(Room, [roomId])).size === 0) throw notFound('room');
      const [conversation] = await tx.find(Conversation, [roomId]);
      if (!conversation?.awaitingSince) return;
      const { lastWrittenSeq } = conversation;
      if (lastWrittenSeq > seenSeq)
        throw new Problem(409, 'new_message', 'The customer has written again. Read that first.');

      await tx.execute('UPDATE chat_conversations SET awaiting_since = NULL WHERE id = ?', [roomId]);
      await tx.execute('UPDATE chat_rooms SET staff_read_seq = GREATEST(staff_read_seq, ?) WHERE id = ?', [
        lastWrittenSeq,
        roomId,
      ]);
      await this.feed.add(tx, [roomId], { inInbox: true });
    });
  }

  private async present(conversations: Conversation[], reader: Reader): Promise<InboxItem[]> {
    const keys = conversations.map(({ id, lastWrittenSeq }) => ({ roomId: id, seq: lastWrittenSeq }));
    const stored = await this.database.find(
      Room,
      keys.map(({ roomId }) => roomId),
    );
    const rooms = new Map((await this.rooms.present(stored, reader)).map((room) => [room.id, room]));
    const messages = new Map((await findMessages(this.database, keys)).map((last) => [last.roomId, last]));
    return conversations.map(({ id, awaitingSince }) => ({
      ...rooms.get(id)!,
      awaitingSince: awaitingSince?.toISOString() ?? null,
      lastMessage: toMessageView(messages.get(id)!, reader),
    }));
  }
}
