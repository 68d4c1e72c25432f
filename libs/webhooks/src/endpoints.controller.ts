import { Body, Controller, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { pageOf, pageQuery, Route, type Page, type PageQuery } from '@openrun/http';
import { Endpoints } from './endpoints.js';
import { subscribableEvents } from './event-types.js';
import {
  endpointChangesSchema,
  endpointSchema,
  endpointWithSecretSchema,
  eventTypeSchema,
  newEndpointSchema,
  rotationSchema,
  type EndpointChanges,
  type EndpointView,
  type EndpointWithSecret,
  type EventTypeView,
  type NewEndpoint,
  type Rotation,
} from './webhooks.schemas.js';
import { toEventTypeView } from './webhooks.views.js';

@ApiTags('Webhooks')
@Controller('v1/admin')
export class WebhookEndpointsController {
  constructor(private readonly endpoints: Endpoints) {}

  @Get('webhook-event-types')
  @Route('List every event type that an endpoint can subscribe to', { returns: pageOf(eventTypeSchema) })
  eventTypes(): Page<EventTypeView> {
    return { items: subscribableEvents().map(toEventTypeView), nextCursor: null };
  }

  @Post('webhook-endpoints')
  @Route('Subscribe a URL to event types', {
    status: 201,
    returns: endpointWithSecretSchema,
    refusals: { 409: ['too_many_endpoints'] },
  })
  create(@Body({ schema: newEndpointSchema }) fields: NewEndpoint): Promise<EndpointWithSecret> {
    return this.endpoints.create(fields);
  }

  @Get('webhook-endpoints')
  @Route('List webhook endpoints, newest first', { returns: pageOf(endpointSchema) })
  list(@Query({ schema: pageQuery }) query: PageQuery): Promise<Page<EndpointView>> {
    return this.endpoints.list(query);
  }

  @Get('webhook-endpoints/:id')
  @Route('Get a webhook endpoint', { returns: endpointSchema })
  get(@Param('id') id: string): Promise<EndpointView> {
    return this.endpoints.get(id);
  }

  @Patch('webhook-endpoints/:id')
  @Route('Change, disable or enable a webhook endpoint', { returns: endpointSchema })
  change(
    @Param('id') id: string,
    @Body({ schema: endpointChangesSchema }) changes: EndpointChanges,
  ): Promise<EndpointView> {
    return this.endpoints.change(id, changes);
  }

  @Delete('webhook-endpoints/:id')
  @Route('Delete a webhook endpoint', { status: 204 })
  delete(@Param('id') id: string): Promise<void> {
    return this.endpoints.delete(id);
  }

  @Post('webhook-endpoints/:id/rotate-secret')
  @Route("Replace a webhook endpoint's secret", { returns: endpointWithSecretSchema })
  rotateSecret(
    @Param('id') id: string,
    @Body({ schema: rotationSchema }) rotation: Rotation,
  ): Promise<EndpointWithSecret> {
    return this.endpoints.rotateSecret(id, rotation);
  }
}
