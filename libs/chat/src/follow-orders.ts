import { Controller } from '@nestjs/common';
import type { ShopEvent, Transaction } from '@openrun/database';
import { Consumes } from '@openrun/messaging';
import { OrderPlaced } from '@openrun/orders';
import { Message, Room } from './chat.entities.js';
import { ChatRoomOpened } from './chat.events.js';
import { Feed } from './feed.js';
import { detailOf, STEP_EVENTS, type OfOrder } from './order-steps.js';
import { append, newRoom } from './room.js';

@Controller()
export class FollowOrders {
  constructor(private readonly feed: Feed) {}

  /** Whichever of an order's events comes first opens its room, since `order.placed` may have been parked. */
  @Consumes('chat', STEP_EVENTS, { patient: true })
  async follow(tx: Transaction, events: ShopEvent<OfOrder>[]): Promise<void> {
    const existing = await tx.lock(
      Room,
      events.map(({ data }) => data.orderId),
    );
    const opened = new Map<string, Room>();
    const messages: Message[] = [];

    for (const event of events) {
      const { orderId, customerId } = event.data;
      let room = existing.get(orderId) ?? opened.get(orderId);
      if (!room) {
        opened.set(orderId, (room = newRoom(orderId, customerId, event.time)));
        tx.publish(ChatRoomOpened, { roomId: room.id, orderId, customerId }, event);
      }
      const { definition, time } = event;
      if (definition.type === OrderPlaced.type) {
        room.createdAt = time;
      } else {
        const step = { step: definition.type, detail: detailOf(event) };
        messages.push(
          append(room, { sender: 'system', staffId: null, text: null, ...step, createdAt: time }),
        );
      }
    }

    // A plain insert: if another instance opened the room meanwhile, this transaction reruns and finds it.
    await tx.insert(Room, [...opened.values()]);
    await tx.upsert(Room, [...existing.values()], ['lastSeq', 'lastActivityAt', 'createdAt']);
    await tx.insert(Message, messages);
    // Nobody can be watching a room that is only now opening.
    await this.feed.add(tx, existing.keys(), { inInbox: false });
  }
}
