import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { OpenAPIObject } from '@nestjs/swagger';
import { describeApi } from '@openrun/http';
import { AppModule } from './app.module.js';

/** What /openapi.json serves. A preview creates no provider, so this needs no setting and no database. */
export async function describeServer(): Promise<OpenAPIObject> {
  const options = { preview: true, logger: false, abortOnError: false } as const;
  return describeApi(await NestFactory.create(AppModule.forRoles([]), new FastifyAdapter(), options));
}
