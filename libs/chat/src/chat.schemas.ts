import { pageQuery, text, time } from '@openrun/http';
import { z } from 'zod';
import { SENDERS } from './chat.entities.js';

const seq = z
  .int()
  .min(0)
  .max(2 ** 31 - 1);

export const newMessageSchema = z.strictObject({ text: text(2000) });
export type NewMessage = z.output<typeof newMessageSchema>;

export const seenSchema = z
  .strictObject({ seq: seq.optional().describe('The last message seen. By default, the last in the room.') })
  .default({});
export type Seen = z.output<typeof seenSchema>;

const BAD_CURSOR = 'must be the nextCursor of an earlier page';

/** The cursor of a list that is sorted by a time, then by id. */
const timeCursor = pageQuery.shape.cursor
  .refine((parts) => !parts || (parts.length === 2 && /^\d{1,14}$/.test(parts[0]!)), BAD_CURSOR)
  .transform((parts) => parts && { at: new Date(Number(parts[0])), id: parts[1]! })
  .optional();

export const roomsQuery = pageQuery.extend({ cursor: timeCursor });
export type RoomsQuery = z.output<typeof roomsQuery>;

export const inboxQuery = roomsQuery.extend({
  show: z
    .enum(['awaiting', 'all'])
    .default('awaiting')
    .describe('`awaiting` an answer, longest wait first, or `all` that anyone has written in, latest first.'),
});
export type InboxQuery = z.output<typeof inboxQuery>;

export const historyQuery = pageQuery.extend({
  cursor: pageQuery.shape.cursor
    .refine((parts) => !parts || /^\d{1,10}$/.test(parts[0]!), BAD_CURSOR)
    .transform((parts) => parts && Number(parts[0]))
    .optional(),
});
export type HistoryQuery = z.output<typeof historyQuery>;

export const messageSchema = z
  .object({
    id: z.string(),
    roomId: z.string(),
    seq: z.int().describe('1, 2, 3… within the room, with no gaps.'),
    sender: z.enum(SENDERS),
    staffId: z.string().nullable().describe('Who answered. Only staff see it.'),
    text: z.string().nullable().describe('Plain text, never markup. Null once the customer is erased.'),
    step: z.string().nullable().describe("In a system message, the order's event, such as `order.paid`."),
    detail: z.record(z.string(), z.unknown()).nullable().describe("That event's amounts and ids."),
    createdAt: time,
  })
  .meta({ id: 'ChatMessage' });
export type MessageView = z.output<typeof messageSchema>;

const roomFields = {
  id: z.string(),
  orderId: z.string(),
  customerId: z.string(),
  unread: z
    .int()
    .describe("For the customer, staff and system messages. For staff, the customer's messages."),
  lastSeq: z.int(),
  customerReadSeq: z.int(),
  staffReadSeq: z.int(),
  lastActivityAt: time,
  createdAt: time,
};

export const roomSchema = z.object(roomFields).meta({ id: 'ChatRoom' });
export type RoomView = z.output<typeof roomSchema>;

export const inboxItemSchema = z
  .object({
    ...roomFields,
    awaitingSince: time.nullable(),
    lastMessage: messageSchema.describe('The last that a person wrote.'),
  })
  .meta({ id: 'ChatInboxItem' });
export type InboxItem = z.output<typeof inboxItemSchema>;
