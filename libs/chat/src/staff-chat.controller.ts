import { Body, Controller, Get, Param, Post, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { pageOf, Route, type Page } from '@openrun/http';
import type { FastifyReply } from 'fastify';
import {
  inboxItemSchema,
  inboxQuery,
  seenSchema,
  type InboxItem,
  type InboxQuery,
  type Seen,
} from './chat.schemas.js';
import { LiveChat } from './live-chat.js';
import { Reader } from './reader.js';
import { StaffInbox } from './staff-inbox.js';

@ApiTags('Chat')
@Controller('v1/admin/chat')
export class StaffChatController {
  constructor(
    private readonly inbox: StaffInbox,
    private readonly live: LiveChat,
  ) {}

  @Get('inbox')
  @Route('List the rooms that await an answer, or all conversations', { returns: pageOf(inboxItemSchema) })
  list(@Reader() reader: Reader, @Query({ schema: inboxQuery }) query: InboxQuery): Promise<Page<InboxItem>> {
    return this.inbox.list(reader, query);
  }

  @Get('inbox/stream')
  @Route('Get an `inbox` event at the start, and whenever the inbox should be read again', {
    produces: 'text/event-stream',
  })
  stream(@Res() reply: FastifyReply): void {
    this.live.watchInbox(reply);
  }

  @Post('rooms/:id/dismiss')
  @Route('Take a room that needs no answer out of the inbox', {
    status: 204,
    refusals: { 409: ['new_message'] },
  })
  dismiss(@Param('id') id: string, @Body({ schema: seenSchema }) { seq }: Seen): Promise<void> {
    return this.inbox.dismiss(id, seq);
  }
}
