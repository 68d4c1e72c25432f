import { defineEvent, type EventDefinition } from '@openrun/database';
import { z } from 'zod';

const room = z.object({ roomId: z.string(), orderId: z.string(), customerId: z.string() });

/** The text is left out: it is personal, and an event cannot be erased. */
const message = room.extend({
  messageId: z.string(),
  seq: z.int().describe("The message's place in its room, from 1."),
});

function defineChatEvent<Data extends z.output<typeof room>>(
  type: string,
  description: string,
  schema: z.ZodType<Data>,
): EventDefinition<Data> {
  return defineEvent({ type, description, schema, topic: 'chat', key: ({ roomId }) => roomId });
}

export const ChatRoomOpened = defineChatEvent(
  'chat.room_opened',
  'An order got its room, where its customer and staff can talk.',
  room,
);

export const CustomerWrote = defineChatEvent(
  'chat.customer_wrote',
  "A customer sent a message in their order's room.",
  message,
);

export const StaffReplied = defineChatEvent(
  'chat.staff_replied',
  "Staff sent a message in an order's room.",
  message,
);
