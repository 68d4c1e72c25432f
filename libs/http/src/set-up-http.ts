import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { newId, ServedRoles } from '@openrun/database';
import { log } from '@openrun/telemetry';
import type { FastifyInstance, FastifyReply, FastifyServerOptions } from 'fastify';
import { Histogram } from 'prom-client';
import { connectionDrainer } from './connection-drainer.js';
import { acceptFileUploads } from './file-uploads.js';
import { HttpSettings } from './http.settings.js';
import { LiveStreams } from './live-streams.js';
import { serveOpenApi } from './openapi.js';
import { ProblemFilter, sendProblem } from './problem.filter.js';
import { Problem } from './problem.js';
import { refusalFor } from './shed-load.js';
import { ValidationPipe } from './validation.pipe.js';

const BODY_LIMIT = 64 * 1024;

const requestSeconds = new Histogram({
  name: 'openrun_http_request_seconds',
  help: 'Time from the start of a request to the end of its answer.',
  labelNames: ['route', 'status'],
  buckets: [0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10],
});

export function fastifyOptions(): FastifyServerOptions {
  return {
    bodyLimit: BODY_LIMIT,
    requestTimeout: 120_000,
    trustProxy: new HttpSettings().TRUSTED_PROXIES ?? false,
    genReqId: newId,
    // Requests that arrive on an open connection during shutdown are answered, with `Connection: close`.
    return503OnClosing: false,
    routerOptions: { maxParamLength: 1024 },
    frameworkErrors: (error: Error, _request: unknown, reply: FastifyReply) => sendProblem(reply, error),
  };
}

/** Gives an application, created with `bodyParser: false`, the conventions that every route shares. */
export function setUpHttp(app: NestFastifyApplication): void {
  const fastify: FastifyInstance = app.getHttpAdapter().getInstance();
  const { CORS_ORIGINS } = app.get(HttpSettings);

  app.useGlobalPipes(new ValidationPipe());
  app.useGlobalFilters(new ProblemFilter());
  if (CORS_ORIGINS) {
    app.enableCors({
      origin: CORS_ORIGINS,
      methods: 'GET,POST,PUT,PATCH,DELETE',
      exposedHeaders: 'Retry-After',
      maxAge: 3600,
    });
  }
  serveOpenApi(app);
  acceptJsonOnly(fastify);
  acceptFileUploads(fastify);
  if (!app.get(ServedRoles).has('api')) refuseApiRoutes(fastify);

  fastify.addHook('onRequest', (request, reply, done) => {
    const refusal = refusalFor(request);
    if (refusal) sendProblem(reply, refusal);
    else done();
  });

  fastify.decorateRequest('caller', undefined);
  fastify.addHook('onRoute', (route) => {
    if (route.config?.bodyLimit) route.bodyLimit = route.config.bodyLimit;
  });
  fastify.addHook(
    'onResponse',
    ({ id, method, routeOptions }, { statusCode: status, elapsedTime: ms }, done) => {
      const route = `${method} ${routeOptions.url ?? 'unknown'}`;
      requestSeconds.observe({ route, status }, ms / 1000);
      log.debug({ requestId: id, route, status, ms }, 'Answered');
      done();
    },
  );
  const drainConnections = connectionDrainer(fastify.server);
  fastify.addHook('preClose', (done) => {
    app.get(LiveStreams).closeAll();
    drainConnections();
    done();
  });
}

function acceptJsonOnly(fastify: FastifyInstance): void {
  const parse = fastify.getDefaultJsonParser('error', 'error');
  fastify.removeAllContentTypeParsers();
  // Many clients send the JSON content type on every request, with or without a body.
  fastify.addContentTypeParser<string>('application/json', { parseAs: 'string' }, (request, body, done) =>
    body === '' ? done(null, undefined) : void parse(request, body, done),
  );
}

/** A worker still listens, for its health checks and metrics. */
function refuseApiRoutes(fastify: FastifyInstance): void {
  fastify.addHook('onRequest', ({ routeOptions }, reply, done) => {
    if (!routeOptions.url?.startsWith('/v1/')) return done();
    sendProblem(reply, new Problem(404, 'not_found', 'This instance does not play the api role.'));
  });
}
