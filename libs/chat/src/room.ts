import type { Caller } from '@openrun/http';
import { OrderPlaced } from '@openrun/orders';
import type { Message, Room } from './chat.entities.js';

export type MessageKey = Pick<Message, 'roomId' | 'seq'>;

export const OPENING_SEQ = 1;

const READ_MARK = { customer: 'customerReadSeq', staff: 'staffReadSeq' } as const;

export function newRoom(orderId: string, customerId: string, at: Date): Room {
  return {
    id: orderId,
    customerId,
    lastSeq: OPENING_SEQ,
    customerReadSeq: 0,
    staffReadSeq: 0,
    lastActivityAt: at,
    createdAt: at,
  };
}

export function admits(room: Room | undefined, caller: Caller): room is Room {
  return room !== undefined && (caller.role === 'staff' || room.customerId === caller.id);
}

/** Gives the message the room's next number. Writing counts as having read all that came before. */
export function append(room: Room, content: Omit<Message, 'roomId' | 'seq'>): Message {
  room.lastSeq += 1;
  if (content.createdAt > room.lastActivityAt) room.lastActivityAt = content.createdAt;
  if (content.sender !== 'system') room[READ_MARK[content.sender]] = room.lastSeq;
  return { roomId: room.id, seq: room.lastSeq, ...content };
}

export function openingMessage({ id, createdAt }: Room): Message {
  return {
    roomId: id,
    seq: OPENING_SEQ,
    sender: 'system',
    staffId: null,
    text: null,
    step: OrderPlaced.type,
    detail: {},
    createdAt,
  };
}

export function messageIdOf({ roomId, seq }: MessageKey): string {
  return `${roomId}.${seq}`;
}
