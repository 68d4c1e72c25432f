import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Caller, pageOf, Route, type Page } from '@openrun/http';
import {
  inboxQuery,
  noticeSchema,
  readAllSchema,
  unreadSchema,
  type InboxQuery,
  type NoticeView,
  type ReadAll,
  type Unread,
} from './inbox.schemas.js';
import { Inboxes } from './inboxes.js';

@ApiTags('Notifications')
@Controller('v1/me/notifications')
export class InboxController {
  constructor(private readonly inboxes: Inboxes) {}

  @Get()
  @Route("List the caller's notifications, newest first", { returns: pageOf(noticeSchema) })
  list(
    @Caller() caller: Caller,
    @Query({ schema: inboxQuery }) query: InboxQuery,
  ): Promise<Page<NoticeView>> {
    return this.inboxes.list(caller.id, query);
  }

  @Get('unread')
  @Route("Count the caller's unread notifications", { returns: unreadSchema })
  countUnread(@Caller() caller: Caller): Promise<Unread> {
    return this.inboxes.countUnread(caller.id);
  }

  @Post('read')
  @Route("Mark the caller's notifications read", { status: 204 })
  readAll(@Caller() caller: Caller, @Body({ schema: readAllSchema }) { upTo }: ReadAll): Promise<void> {
    return this.inboxes.readAll(caller.id, upTo);
  }

  @Post(':id/read')
  @Route('Mark one notification read', { status: 204 })
  read(@Caller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.inboxes.read(caller.id, id);
  }
}
