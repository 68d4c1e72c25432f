import { Module } from '@nestjs/common';
import { DatabaseModule } from '@openrun/database';
import { chatInvariants } from './chat.audit.js';
import { ChatController } from './chat.controller.js';
import { Conversation, FeedEntry, Message, Room } from './chat.entities.js';
import { EraseMessages } from './erase-messages.js';
import { Feed } from './feed.js';
import { FollowOrders } from './follow-orders.js';
import { LiveChat } from './live-chat.js';
import { CreateChat1798900900000 } from './migrations/create-chat.js';
import { Rooms } from './rooms.js';
import { SendMessages } from './send-messages.js';
import { StaffChatController } from './staff-chat.controller.js';
import { StaffInbox } from './staff-inbox.js';

@Module({
  imports: [
    DatabaseModule.forFeature({
      entities: [Room, Message, Conversation, FeedEntry],
      migrations: [CreateChat1798900900000],
      invariants: chatInvariants,
    }),
  ],
  controllers: [ChatController, StaffChatController, FollowOrders],
  providers: [EraseMessages, Feed, LiveChat, Rooms, SendMessages, StaffInbox],
})
export class ChatModule {}
