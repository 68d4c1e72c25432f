import { applyDecorators, HttpCode } from '@nestjs/common';
// The package's root loads Fastify's plugins, which Jest cannot do before Node 24.9.
import { RouteConfig } from '@nestjs/platform-fastify/decorators/index.js';
import { ApiBody, ApiConsumes, ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { z } from 'zod';
import { FILE_TYPE } from './file-uploads.js';

interface RouteOptions {
  /** 200 unless given. */
  status?: number;
  returns?: z.ZodType;
  /** The media type of an answer that is not JSON. */
  produces?: string;
  /** Problem codes by status, beyond those that any route can give. */
  refusals?: Record<number, string[]>;
  /** A route needs a token unless it says this. Anything under /v1/admin needs a staff token regardless. */
  public?: boolean;
  /** The route needs a token, but judges it itself, since it takes some that are no JWT. */
  checksToken?: boolean;
  /** In bytes, for a route that takes more than the usual. */
  bodyLimit?: number;
  /** Describes the file that is the body, in place of JSON. Read it with `@FileBody()`. */
  takesFile?: string;
}

declare module 'fastify' {
  interface FastifyContextConfig {
    public?: boolean;
    checksToken?: boolean;
    bodyLimit?: number;
    takesFile?: string;
  }
}

/** States a route's access and answers once, for the server and for the OpenAPI document. */
export function Route(summary: string, options: RouteOptions = {}): MethodDecorator {
  const { status = 200, returns, produces, refusals = {}, checksToken, bodyLimit, takesFile } = options;
  return applyDecorators(
    HttpCode(status),
    RouteConfig({ public: options.public, checksToken, bodyLimit, takesFile }),
    ...(takesFile
      ? [
          ApiConsumes(FILE_TYPE),
          ApiBody({ description: takesFile, schema: { type: 'string', format: 'binary' } }),
        ]
      : []),
    ApiOperation({ summary, security: options.public ? [] : [{ bearer: [] }] }),
    ApiResponse({
      status,
      description: summary,
      ...(returns && { standardSchema: returns }),
      ...(produces && { content: { [produces]: { schema: { type: 'string' } } } }),
    }),
    ...Object.entries(refusals).map(([code, names]) => problemResponse(Number(code), names.join(', '))),
    problemResponse(
      '4XX',
      'invalid_request, unauthorized, forbidden, not_found, body_too_large, rate_limited',
    ),
    problemResponse(503, 'unavailable: try again after Retry-After seconds'),
  );
}

function problemResponse(status: number | '4XX', description: string): MethodDecorator {
  const schema = { $ref: '#/components/schemas/Problem' };
  return ApiResponse({ status, description, content: { 'application/problem+json': { schema } } });
}
