import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { Caller } from '@openrun/http';
import type { FastifyRequest } from 'fastify';
import type { Language } from './order-steps.js';

export interface Reader extends Caller {
  /** Of system messages: Korean if Accept-Language starts with it. */
  language: Language;
}

export const Reader = createParamDecorator((_: unknown, context: ExecutionContext): Reader => {
  const { caller, headers } = context.switchToHttp().getRequest<FastifyRequest>();
  return { ...caller!, language: /^ko\b/i.test(headers['accept-language'] ?? '') ? 'ko' : 'en' };
});
