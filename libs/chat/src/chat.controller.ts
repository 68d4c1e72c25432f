import { Body, Controller, Get, Headers, Param, Post, Put, Query, Res } from '@nestjs/common';
import { ApiHeader, ApiTags } from '@nestjs/swagger';
import {
  Caller,
  invalidRequest,
  MaybeIdempotent,
  pageOf,
  Route,
  type IdempotentRequest,
  type Page,
} from '@openrun/http';
import type { FastifyReply } from 'fastify';
import type { Room } from './chat.entities.js';
import {
  historyQuery,
  messageSchema,
  newMessageSchema,
  roomSchema,
  roomsQuery,
  seenSchema,
  type HistoryQuery,
  type MessageView,
  type NewMessage,
  type RoomsQuery,
  type RoomView,
  type Seen,
} from './chat.schemas.js';
import { toMessageView } from './chat.views.js';
import { LiveChat } from './live-chat.js';
import { Reader } from './reader.js';
import { Rooms } from './rooms.js';
import { SendMessages } from './send-messages.js';

/** A room's routes serve its customer and staff alike. */
@ApiTags('Chat')
@Controller('v1/chat/rooms')
export class ChatController {
  constructor(
    private readonly rooms: Rooms,
    private readonly messages: SendMessages,
    private readonly live: LiveChat,
  ) {}

  @Get()
  @Route("List your orders' rooms, latest activity first", { returns: pageOf(roomSchema) })
  list(@Caller() caller: Caller, @Query({ schema: roomsQuery }) query: RoomsQuery): Promise<Page<RoomView>> {
    return this.rooms.ownedBy(caller, query);
  }

  @Get(':id')
  @Route("Get a room, which has its order's id", { returns: roomSchema })
  get(@Caller() caller: Caller, @Param('id') id: string): Promise<RoomView> {
    return this.rooms.get(id, caller);
  }

  @Get(':id/messages')
  @Route("List a room's messages, newest first", { returns: pageOf(messageSchema) })
  history(
    @Reader() reader: Reader,
    @Param('id') id: string,
    @Query({ schema: historyQuery }) query: HistoryQuery,
  ): Promise<Page<MessageView>> {
    return this.rooms.history(id, reader, query);
  }

  @Post(':id/messages')
  @Route('Send a message', {
    status: 201,
    returns: messageSchema,
    refusals: { 422: ['idempotency_key_reused'] },
  })
  async send(
    @Reader() caller: Reader,
    @Param('id') roomId: string,
    @Body({ schema: newMessageSchema }) { text }: NewMessage,
    @MaybeIdempotent() request: IdempotentRequest | undefined,
  ): Promise<MessageView> {
    return toMessageView(await this.messages.send({ roomId, caller, text, request }), caller);
  }

  @Put(':id/read')
  @Route('Mark a room as read up to a message', { returns: roomSchema })
  markRead(
    @Caller() caller: Caller,
    @Param('id') id: string,
    @Body({ schema: seenSchema }) { seq }: Seen,
  ): Promise<RoomView> {
    return this.rooms.markRead(id, caller, seq);
  }

  @Get(':id/stream')
  @Route("Follow a room's messages as server-sent events", {
    produces: 'text/event-stream',
    refusals: { 429: ['too_many_streams'] },
  })
  @ApiHeader({
    name: 'last-event-id',
    required: false,
    description: 'The `seq` of the last message that you have, or 0. Without it, only new messages are sent.',
  })
  async stream(
    @Reader() reader: Reader,
    @Param('id') id: string,
    @Headers('last-event-id') lastEventId: string | undefined,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const room = await this.rooms.enter(id, reader);
    this.live.watchRoom(reply, room, reader, resumeAfter(room, lastEventId));
  }
}

function resumeAfter({ lastSeq }: Room, lastEventId: string | undefined): number {
  if (!lastEventId) return lastSeq;
  if (/^\d+$/.test(lastEventId) && Number(lastEventId) <= lastSeq) return Number(lastEventId);
  throw invalidRequest({
    field: 'Last-Event-ID',
    message: `must be a seq of this room, from 0 to ${lastSeq}`,
  });
}
