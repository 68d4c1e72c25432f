import { hash } from 'node:crypto';
import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { configure } from 'safe-stable-stringify';
import { invalidRequest } from './problem.js';

export interface IdempotentRequest {
  /** A digest of the caller and their key, which keeps the index narrow whatever they send. */
  id: string;
  /** Tells a repeat from another request under the same key. A request that is refused needs none. */
  fingerprint: () => string;
}

const KEY = /^[ -~]{1,255}$/;

// Sorts keys, so that a client may serialise a repeat differently. No valid body nests this deep.
const canonical = configure({ maximumDepth: 10 });

/** The request's `Idempotency-Key`, for `IdempotencyKeys`. A request without one is refused. */
export const Idempotent = keyDecorator({ required: true });

/** Like `Idempotent`, but undefined for a request without the header. */
export const MaybeIdempotent = keyDecorator({ required: false });

function keyDecorator({ required }: { required: boolean }): () => ParameterDecorator {
  return createParamDecorator(
    (_: unknown, context: ExecutionContext): IdempotentRequest | undefined => {
      const request = context.switchToHttp().getRequest<FastifyRequest>();
      return required || 'idempotency-key' in request.headers ? identify(request) : undefined;
    },
    [
      (target: object, method: string | symbol | undefined) =>
        ApiHeader({
          name: 'Idempotency-Key',
          required,
          description: 'Repeating a request with its key returns the same resource and changes nothing.',
          schema: { type: 'string', pattern: KEY.source },
        })(target, method!, Object.getOwnPropertyDescriptor(target, method!)!),
    ],
  );
}

function identify({ headers, caller, routeOptions, params, body }: FastifyRequest): IdempotentRequest {
  const key = headers['idempotency-key'];
  if (typeof key !== 'string' || !KEY.test(key)) {
    throw invalidRequest({
      field: 'Idempotency-Key',
      message:
        'send this header with 1 to 255 ASCII characters, such as a UUID, and the same value on a retry',
    });
  }
  return {
    id: digest(`${key}\n${caller!.id}`),
    fingerprint: () => digest(canonical([routeOptions.url, params, body ?? {}])),
  };
}

/** 162 bits of SHA-256. */
function digest(value: string): string {
  return hash('sha256', value, 'base64url').slice(0, 27);
}
