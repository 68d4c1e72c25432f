import type { INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { AsyncMicroserviceOptions } from '@nestjs/microservices';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { ROLES, type Role } from '@openrun/database';
import { fastifyOptions, HttpSettings, setUpHttp } from '@openrun/http';
import { BatchServer, connectConsumers } from '@openrun/messaging';
import { checkSettings } from '@openrun/settings';
import { log } from '@openrun/telemetry';
import { AppModule } from './app.module.js';
import { tuneGarbageCollection } from './garbage-collection.js';
import { nestLogger } from './nest-logger.js';
import { serveConsole } from './serve-console.js';

export interface Server {
  url: string;
  app: NestFastifyApplication;
  /** Lets accepted requests finish, then stops background work and closes the pools. */
  close(): Promise<void>;
}

/** Reads its settings from the environment, applies pending migrations, and listens. */
export async function startServer({ roles = ROLES }: { roles?: readonly Role[] } = {}): Promise<Server> {
  checkSettings();
  tuneGarbageCollection();
  const app = await NestFactory.create<NestFastifyApplication>(
    AppModule.forRoles(roles),
    new FastifyAdapter(fastifyOptions()),
    {
      logger: nestLogger,
      abortOnError: false,
      bodyParser: false,
    },
  );
  setUpHttp(app);
  if (roles.includes('api')) await app.register(serveConsole);

  const { PORT, HOST } = app.get(HttpSettings);
  try {
    await app.init();
    await connectConsumers(app);
    // A crowd connects all at once, and a busy Node accepts one connection for each turn of its loop.
    await app.listen({ port: PORT, host: HOST, backlog: 8192 });
  } catch (error) {
    await app.close();
    throw error;
  }
  const url = await app.getUrl();
  log.info({ url, roles }, 'Listening');

  return {
    url,
    app,
    async close(): Promise<void> {
      // Nest would stop providers first, under requests that still need them.
      await app.getHttpAdapter().getInstance().close();
      await app.close();
    },
  };
}

/** The shop's modules with no role running, for a command that does one thing and ends. */
export async function openApplication(): Promise<INestApplicationContext> {
  checkSettings();
  const app = await NestFactory.createMicroservice<AsyncMicroserviceOptions>(AppModule.forRoles([]), {
    logger: false,
    abortOnError: false,
    inject: [BatchServer],
    useFactory: (strategy: BatchServer) => ({ strategy }),
  });
  // This only learns the consumers' names and topics. Without the role, none of them runs.
  await app.listen();
  return app;
}
