import { Injectable } from '@nestjs/common';
import { Database } from '@openrun/database';
import { notFound, toPage, type Caller, type Page } from '@openrun/http';
import { Message, Room } from './chat.entities.js';
import type { HistoryQuery, MessageView, RoomsQuery, RoomView } from './chat.schemas.js';
import { countUnreadByStaff } from './chat.store.js';
import { toMessageView, toRoomView } from './chat.views.js';
import type { Reader } from './reader.js';
import { admits, openingMessage } from './room.js';

/** Reading rooms, for their customer and for staff. */
@Injectable()
export class Rooms {
  constructor(private readonly database: Database) {}

  async enter(roomId: string, caller: Caller): Promise<Room> {
    const [room] = await this.database.find(Room, [roomId]);
    if (!admits(room, caller)) throw notFound('room');
    return room;
  }

  async get(roomId: string, caller: Caller): Promise<RoomView> {
    const [view] = await this.present([await this.enter(roomId, caller)], caller);
    return view!;
  }

  async ownedBy(caller: Caller, { cursor, limit }: RoomsQuery): Promise<Page<RoomView>> {
    const older = cursor ? 'AND (last_activity_at < ? OR last_activity_at = ? AND id < ?)' : '';
    const rooms = await this.database.select(
      Room,
      `FORCE INDEX (by_customer) WHERE customer_id = ? ${older} ORDER BY last_activity_at DESC, id DESC LIMIT ?`,
      [caller.id, ...(cursor ? [cursor.at, cursor.at, cursor.id] : []), limit + 1],
    );
    const page = toPage(rooms, limit, ({ lastActivityAt, id }) => [lastActivityAt.getTime(), id]);
    return { ...page, items: await this.present(page.items, caller) };
  }

  async history(roomId: string, reader: Reader, { cursor, limit }: HistoryQuery): Promise<Page<MessageView>> {
    const room = await this.enter(roomId, reader);
    const stored = await this.database.select(
      Message,
      'WHERE room_id = ? AND seq < ? ORDER BY seq DESC LIMIT ?',
      [roomId, cursor ?? room.lastSeq + 1, limit + 1],
    );
    const views = [...stored, openingMessage(room)].map((message) => toMessageView(message, reader));
    return toPage(views, limit, ({ seq }) => [seq]);
  }

  /** A mark never moves back, nor past the last message. */
  async markRead(roomId: string, caller: Caller, seq = Infinity): Promise<RoomView> {
    const room = await this.enter(roomId, caller);
    const mark = caller.role === 'staff' ? 'staff_read_seq' : 'customer_read_seq';
    await this.database.execute(`UPDATE chat_rooms SET ${mark} = GREATEST(${mark}, ?) WHERE id = ?`, [
      Math.min(seq, room.lastSeq),
      roomId,
    ]);
    return this.get(roomId, caller);
  }

  async present(rooms: Room[], { role }: Caller): Promise<RoomView[]> {
    // A customer's own messages never lie past their mark, so theirs needs no counting.
    if (role === 'customer')
      return rooms.map((room) => toRoomView(room, room.lastSeq - room.customerReadSeq));
    const unread = await countUnreadByStaff(
      this.database,
      rooms.map(({ id }) => id),
    );
    return rooms.map((room) => toRoomView(room, unread.get(room.id) ?? 0));
  }
}
