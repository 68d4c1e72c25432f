import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { exportTraces, traceRequests } from '@openrun/telemetry';
import type { FastifyInstance } from 'fastify';
import { OperationsSettings } from './operations.settings.js';
import { within } from './within.js';

/** A collector that is away must not hold up a shutdown. */
const FLUSH_MS = 5000;

/** Turns tracing on if a collector is named. Otherwise no SDK is loaded and no hook is added. */
@Injectable()
export class Tracing implements OnModuleInit, OnApplicationShutdown {
  private flush: (() => Promise<void>) | undefined;

  constructor(
    private readonly host: HttpAdapterHost,
    private readonly settings: OperationsSettings,
  ) {}

  async onModuleInit(): Promise<void> {
    // A command-line run has no HTTP server.
    const fastify = this.host.httpAdapter?.getInstance<FastifyInstance>();
    if (!fastify || !this.settings.OTEL_EXPORTER_OTLP_ENDPOINT) return;
    this.flush = await exportTraces();
    traceRequests(fastify);
  }

  /** The last phase of a shutdown, when the relay, consumers and jobs have ended their spans. */
  async onApplicationShutdown(): Promise<void> {
    if (this.flush) await within(FLUSH_MS, this.flush());
  }
}
