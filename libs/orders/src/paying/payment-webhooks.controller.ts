import { Controller, Param, Post, Req } from '@nestjs/common';
import { Route } from '@openrun/http';
import { GatewayWebhooks, WEBHOOK_PATH } from '@openrun/payments';
import type { FastifyRequest } from 'fastify';
import { HearGateways } from './hear-gateways.js';

@Controller()
export class PaymentWebhooksController {
  constructor(
    private readonly webhooks: GatewayWebhooks,
    private readonly hearing: HearGateways,
  ) {}

  @Post(WEBHOOK_PATH)
  @Route('Receive a webhook from `toss` or `stripe`', {
    public: true,
    bodyLimit: 256 * 1024,
    refusals: { 400: ['invalid_signature'], 409: ['payment_in_progress'] },
  })
  async receive(@Param('gateway') gateway: string, @Req() request: FastifyRequest): Promise<void> {
    const news = await this.webhooks.receive(gateway, request);
    if (news) await this.hearing.hear(news);
  }
}
