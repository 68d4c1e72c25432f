import {
  context,
  propagation,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
  type Span,
} from '@opentelemetry/api';
import type { FastifyInstance, FastifyRequest } from 'fastify';

/** Gives each API request a server span. It names the route's pattern, since a URL may hold personal details. */
export function traceRequests(fastify: FastifyInstance): void {
  const tracer = trace.getTracer('openrun');
  const spans = new WeakMap<FastifyRequest, Span>();

  fastify.addHook('onRequest', (request, { raw: response }, done) => {
    const { id, method, headers, routeOptions } = request;
    if (!routeOptions.url?.startsWith('/v1/')) return done();
    const span = tracer.startSpan(
      `${method} ${routeOptions.url}`,
      {
        kind: SpanKind.SERVER,
        attributes: {
          'http.request.method': method,
          'http.route': routeOptions.url,
          'openrun.request_id': id,
        },
      },
      propagation.extract(ROOT_CONTEXT, { traceparent: headers.traceparent }),
    );
    spans.set(request, span);
    // Unlike Fastify's onResponse, this also fires when the client goes away first.
    response.once('close', () => {
      if (response.headersSent) span.setAttribute('http.response.status_code', response.statusCode);
      if (response.statusCode >= 500) span.setStatus({ code: SpanStatusCode.ERROR });
      span.end();
    });
    done();
  });

  // Entered only here, as the context would not survive the reading of the body.
  fastify.addHook('preHandler', (request, _reply, done) => {
    const span = spans.get(request);
    if (span) context.with(trace.setSpan(ROOT_CONTEXT, span), done);
    else done();
  });
}
