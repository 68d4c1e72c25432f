import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  Caller,
  Idempotent,
  pageOf,
  pageQuery,
  Route,
  type IdempotentRequest,
  type Page,
  type PageQuery,
} from '@openrun/http';
import { BulkNotices } from './bulk-notices.js';
import {
  bulkNoticeSchema,
  newBulkNoticeSchema,
  type BulkNoticeView,
  type NewBulkNotice,
} from './bulk.schemas.js';

@ApiTags('Notifications')
@Controller('v1/admin/bulk-notices')
export class BulkNoticesController {
  constructor(private readonly bulks: BulkNotices) {}

  @Post()
  @Route("Send a notice to a product's buyers, or to a list of customers", {
    status: 202,
    returns: bulkNoticeSchema,
    refusals: { 422: ['idempotency_key_reused'] },
  })
  create(
    @Body({ schema: newBulkNoticeSchema }) fields: NewBulkNotice,
    @Caller() caller: Caller,
    @Idempotent() request: IdempotentRequest,
  ): Promise<BulkNoticeView> {
    return this.bulks.create(fields, caller.id, request);
  }

  @Get()
  @Route('List bulk notices, newest first', { returns: pageOf(bulkNoticeSchema) })
  list(@Query({ schema: pageQuery }) query: PageQuery): Promise<Page<BulkNoticeView>> {
    return this.bulks.list(query);
  }

  @Get(':id')
  @Route('Get a bulk notice with its progress', { returns: bulkNoticeSchema })
  get(@Param('id') id: string): Promise<BulkNoticeView> {
    return this.bulks.get(id);
  }

  @Post(':id/cancel')
  @Route('Stop what a bulk notice has not sent yet', { returns: bulkNoticeSchema })
  cancel(@Param('id') id: string): Promise<BulkNoticeView> {
    return this.bulks.cancel(id);
  }
}
