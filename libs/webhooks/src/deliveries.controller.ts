import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { pageOf, Route, type Page } from '@openrun/http';
import { DeliveryLog } from './delivery-log.js';
import { ReplayDeliveries } from './replay-deliveries.js';
import {
  deliveryQuery,
  deliverySchema,
  replayedSchema,
  replaySchema,
  type DeliveryQuery,
  type DeliveryView,
  type Replay,
  type Replayed,
} from './webhooks.schemas.js';

const QUEUED = { status: 202, refusals: { 409: ['endpoint_disabled'] } };

@ApiTags('Webhooks')
@Controller('v1/admin')
export class WebhookDeliveriesController {
  constructor(
    private readonly log: DeliveryLog,
    private readonly replays: ReplayDeliveries,
  ) {}

  @Get('webhook-endpoints/:id/deliveries')
  @Route("List a webhook endpoint's deliveries, newest first", { returns: pageOf(deliverySchema) })
  list(
    @Param('id') id: string,
    @Query({ schema: deliveryQuery }) query: DeliveryQuery,
  ): Promise<Page<DeliveryView>> {
    return this.log.list(id, query);
  }

  @Post('webhook-endpoints/:id/test')
  @Route('Send a test event to a webhook endpoint', { ...QUEUED, returns: deliverySchema })
  sendTest(@Param('id') id: string): Promise<DeliveryView> {
    return this.replays.sendTest(id);
  }

  @Post('webhook-endpoints/:id/replay')
  @Route("Send a webhook endpoint's failed deliveries again", { ...QUEUED, returns: replayedSchema })
  replayFailed(@Param('id') id: string, @Body({ schema: replaySchema }) replay: Replay): Promise<Replayed> {
    return this.replays.failed(id, replay);
  }

  @Get('webhook-deliveries/:id')
  @Route('Get a webhook delivery with its attempts', { returns: deliverySchema })
  get(@Param('id') id: string): Promise<DeliveryView> {
    return this.log.get(id);
  }

  @Post('webhook-deliveries/:id/replay')
  @Route('Send a webhook delivery again', { ...QUEUED, returns: deliverySchema })
  replay(@Param('id') id: string): Promise<DeliveryView> {
    return this.replays.one(id);
  }
}
