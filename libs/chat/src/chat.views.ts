import type { Message, Room } from './chat.entities.js';
import type { MessageView, RoomView } from './chat.schemas.js';
import { describeStep } from './order-steps.js';
import type { Reader } from './reader.js';
import { messageIdOf } from './room.js';

export function toMessageView(message: Message, { role, language }: Reader): MessageView {
  const { roomId, seq, sender, staffId, text, step, detail, createdAt } = message;
  return {
    id: messageIdOf(message),
    roomId,
    seq,
    sender,
    staffId: role === 'staff' ? staffId : null,
    text: step ? describeStep(step, detail!, language) : text,
    step,
    detail,
    createdAt: createdAt.toISOString(),
  };
}

export function toRoomView(room: Room, unread: number): RoomView {
  return {
    ...room,
    orderId: room.id,
    unread,
    lastActivityAt: room.lastActivityAt.toISOString(),
    createdAt: room.createdAt.toISOString(),
  };
}
