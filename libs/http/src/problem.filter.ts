import { STATUS_CODES } from 'node:http';
import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import { isUnavailable, QueueFull, Unavailable } from '@openrun/database';
import { log } from '@openrun/telemetry';
import type { FastifyReply } from 'fastify';
import { Problem } from './problem.js';
import { closeBriefly } from './shed-load.js';

@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    sendProblem(host.switchToHttp().getResponse(), error);
  }
}

export function sendProblem(reply: FastifyReply, error: unknown): void {
  const problem = toProblem(error, reply);
  if (error instanceof QueueFull) closeBriefly(reply.request, problem);
  if (problem.status === 500) {
    const { id: requestId, method, routeOptions } = reply.request;
    log.error({ err: error, requestId, method, route: routeOptions.url }, 'A request failed');
  }
  // Part of a streamed answer has gone out. Breaking it off keeps the client from taking it for the whole.
  if (reply.raw.headersSent) return void reply.raw.destroy();
  if ('retryAfter' in problem.extra) reply.header('retry-after', problem.extra.retryAfter);
  if (problem.status === 401) reply.header('www-authenticate', 'Bearer');
  reply.status(problem.status).type('application/problem+json').send(JSON.stringify(problem));
}

function toProblem(error: unknown, { request }: FastifyReply): Problem {
  if (error instanceof Problem) return error;
  if (isUnavailable(error)) {
    const cause = error instanceof Unavailable ? error.message : 'The database is unreachable or too busy.';
    return new Problem(503, 'unavailable', `${cause} Try again shortly.`, { retryAfter: 1 });
  }

  // Nest and Fastify refuse unknown routes and unreadable bodies themselves.
  const status =
    error instanceof HttpException ? error.getStatus() : (error as { statusCode?: number }).statusCode;
  if (status === 413) {
    return new Problem(
      413,
      'body_too_large',
      `The body is larger than ${request.routeOptions.bodyLimit} bytes.`,
    );
  }
  if (status && status < 500) {
    const code =
      status === 400 ? 'invalid_request' : String(STATUS_CODES[status]).toLowerCase().replaceAll(' ', '_');
    return new Problem(status, code, (error as Error).message);
  }
  return new Problem(
    500,
    'internal_error',
    'The request failed. The log has the cause, under this request id.',
    {
      requestId: request.id,
    },
  );
}
