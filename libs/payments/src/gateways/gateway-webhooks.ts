import { Transform } from 'node:stream';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { notFound } from '@openrun/http';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { GatewayName } from '../payment.entity.js';
import { RefundRecords } from '../refunds/refund-records.js';
import type { GatewayNews } from './gateway.js';
import { Gateways } from './gateways.js';

export const WEBHOOK_PATH = '/v1/payment-webhooks/:gateway';

export type PaymentNews = Exclude<GatewayNews, { type: 'refund_failed' }> & { gateway: GatewayName };

@Injectable()
export class GatewayWebhooks implements OnModuleInit {
  private readonly rawBodies = new WeakMap<object, Buffer[]>();

  constructor(
    private readonly host: HttpAdapterHost,
    private readonly gateways: Gateways,
    private readonly refunds: RefundRecords,
  ) {}

  /** Keeps a webhook's bytes on their way to the JSON parser, which enforces the limit on their size. */
  onModuleInit(): void {
    if (!this.gateways.find('stripe')) return;
    // A command-line run has no HTTP server.
    const fastify = this.host.httpAdapter?.getInstance<FastifyInstance>();
    fastify?.addHook('preParsing', (request, _reply, payload, done) => {
      if (request.routeOptions.url !== WEBHOOK_PATH) return done(null, payload);
      const chunks: Buffer[] = [];
      this.rawBodies.set(request, chunks);
      const tap = new Transform({
        transform(chunk: Buffer, _encoding, pass): void {
          chunks.push(chunk);
          pass(null, chunk);
        },
      });
      done(null, payload.pipe(tap));
    });
  }

  /** Deals with news of a refund, and returns news of a payment, which is the order's business. */
  async receive(name: string, request: FastifyRequest): Promise<PaymentNews | undefined> {
    const gateway = this.gateways.find(name);
    if (!gateway?.readWebhook) throw notFound('gateway in this shop');
    const raw = Buffer.concat(this.rawBodies.get(request) ?? []);
    const news = gateway.readWebhook({ body: request.body, raw, headers: request.headers });
    if (news?.type !== 'refund_failed') return news && { ...news, gateway: gateway.name };
    await this.refunds.failLate(news.refundId, news.idempotencyKey, news.code);
    return undefined;
  }
}
