import { hash, timingSafeEqual } from 'node:crypto';
import { Controller, Get, Req, Res } from '@nestjs/common';
import { Problem, Route } from '@openrun/http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { register } from 'prom-client';
import { OperationsSettings } from '../operations.settings.js';
import { PipelineMetrics } from './pipeline-metrics.js';
import './process-metrics.js';

@Controller('metrics')
export class MetricsController {
  constructor(
    private readonly pipeline: PipelineMetrics,
    private readonly settings: OperationsSettings,
  ) {}

  @Get()
  @Route('Prometheus metrics, for a staff token or METRICS_TOKEN', {
    checksToken: true,
    produces: 'text/plain',
  })
  async scrape(
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<string> {
    if (request.caller?.role !== 'staff' && !this.hasScrapeToken(request)) {
      const detail = 'Send a staff token or METRICS_TOKEN in the Authorization header, as `Bearer <token>`.';
      throw request.caller ? new Problem(403, 'forbidden', detail) : new Problem(401, 'unauthorized', detail);
    }
    await this.pipeline.refresh();
    reply.type(register.contentType);
    return register.metrics();
  }

  private hasScrapeToken({ headers }: FastifyRequest): boolean {
    const { METRICS_TOKEN } = this.settings;
    const given = /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
    if (!METRICS_TOKEN || !given) return false;
    // Digests have one length, so the comparison gives away neither the token nor its length.
    return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', METRICS_TOKEN, 'buffer'));
  }
}
