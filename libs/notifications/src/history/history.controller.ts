import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Idempotent, pageOf, Route, type IdempotentRequest, type Page } from '@openrun/http';
import { LOCALES } from '@openrun/identity';
import { AlimtalkChannel } from '../channels/alimtalk-channel.js';
import { Channels } from '../channels/channels.js';
import { KINDS } from '../kinds/kinds.js';
import {
  historyEntrySchema,
  historyQuery,
  resendSchema,
  setupSchema,
  type HistoryEntry,
  type HistoryQuery,
  type Resend,
  type Setup,
} from './history.schemas.js';
import { NoticeHistory } from './notice-history.js';
import { ResendNotice } from './resend-notice.js';

@ApiTags('Notifications')
@Controller('v1/admin/notifications')
export class HistoryController {
  constructor(
    private readonly history: NoticeHistory,
    private readonly resends: ResendNotice,
    private readonly channels: Channels,
    private readonly alimtalk: AlimtalkChannel,
  ) {}

  @Get()
  @Route('Search notifications and their deliveries, newest first', { returns: pageOf(historyEntrySchema) })
  search(@Query({ schema: historyQuery }) query: HistoryQuery): Promise<Page<HistoryEntry>> {
    return this.history.search(query);
  }

  @Get('setup')
  @Route('Show the configured channels and every template', { returns: setupSchema })
  setup(): Setup {
    return {
      channels: this.channels.configured.map(({ name }) => name),
      templates: KINDS.flatMap((kind) =>
        LOCALES.map((locale) => ({
          type: kind.type,
          locale,
          text: `${kind[locale].title}\n\n${kind[locale].body}`,
          alimtalkTemplateId: this.alimtalk.templateId(kind.type, locale) ?? null,
        })),
      ),
    };
  }

  @Get(':id')
  @Route('Get a notification with its deliveries', { returns: historyEntrySchema })
  get(@Param('id') id: string): Promise<HistoryEntry> {
    return this.history.get(id);
  }

  @Post(':id/resend')
  @Route("Send a notification again, to the customer's present address", {
    status: 202,
    returns: historyEntrySchema,
    refusals: { 409: ['unreachable'], 422: ['idempotency_key_reused'] },
  })
  async resend(
    @Param('id') id: string,
    @Body({ schema: resendSchema }) { channel }: Resend,
    @Idempotent() request: IdempotentRequest,
  ): Promise<HistoryEntry> {
    return this.history.get(await this.resends.resend(id, channel, request));
  }
}
