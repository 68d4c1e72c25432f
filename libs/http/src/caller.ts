import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';

export type CallerRole = 'customer' | 'staff';

export interface Caller {
  /** The token's `sub`: any text of up to 255 characters. */
  id: string;
  role: CallerRole;
}

declare module 'fastify' {
  interface FastifyRequest {
    /** Set before the body is read, on every route that is not public. */
    caller: Caller | undefined;
  }
}

export const Caller = createParamDecorator(
  (_: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<FastifyRequest>().caller,
);
