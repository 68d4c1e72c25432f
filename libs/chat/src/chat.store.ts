import type { Sql } from '@openrun/database';
import { Message } from './chat.entities.js';
import type { MessageKey } from './room.js';

/** The stored messages at each start and at the `span - 1` numbers after it, in one statement. */
export async function findMessages(sql: Sql, starts: MessageKey[], span = 1): Promise<Message[]> {
  if (starts.length === 0) return [];
  const ranges = starts.map(() => '(room_id = ? AND seq BETWEEN ? AND ?)').join(' OR ');
  return sql.select(
    Message,
    `FORCE INDEX (PRIMARY) WHERE ${ranges} ORDER BY room_id, seq`,
    starts.flatMap(({ roomId, seq }) => [roomId, seq, seq + span - 1]),
  );
}

/** How many of the customer's messages lie past the staff's read mark, by room. */
export async function countUnreadByStaff(sql: Sql, roomIds: string[]): Promise<Map<string, number>> {
  if (roomIds.length === 0) return new Map();
  const rows = await sql.query<{ id: string; unread: number }>(
    `SELECT room.id, COUNT(*) AS unread
     FROM chat_rooms room STRAIGHT_JOIN chat_messages ON room_id = room.id AND seq > room.staff_read_seq
     WHERE room.id IN (?) AND sender = 'customer' GROUP BY room.id`,
    [roomIds],
  );
  return new Map(rows.map(({ id, unread }) => [id, unread]));
}
