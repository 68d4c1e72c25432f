import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { Problem, type Caller } from '@openrun/http';
import type { FastifyInstance, FastifyRequest, HookHandlerDoneFunction } from 'fastify';
import { AccessSettings } from './access.settings.js';
import { RateLimit } from './rate-limit.js';
import { Tokens, unauthorized } from './tokens.js';

/** `optional` routes decide for themselves, knowing the caller if there is one. */
type Access = 'open' | 'optional' | 'customer' | 'staff';

const STAFF_ONLY = /^\/v1\/admin(\/|$)/;

/** Served by plugins, whose routes cannot be marked public. */
const PAGES = /^\/(docs|console|openapi\.json)(\/|$)/;

const BEARER = /^bearer +/i;

/** Checks tokens in a Fastify hook. A Nest guard would run only after a stranger's body had been read. */
@Injectable()
export class AccessHook implements OnModuleInit {
  private readonly rateLimit: RateLimit;

  constructor(
    private readonly host: HttpAdapterHost,
    private readonly tokens: Tokens,
    settings: AccessSettings,
  ) {
    this.rateLimit = new RateLimit(settings.CUSTOMER_REQUESTS_PER_MINUTE);
  }

  onModuleInit(): void {
    // A command-line run has no HTTP server.
    const fastify = this.host.httpAdapter?.getInstance<FastifyInstance>();
    fastify?.addHook('onRequest', (request, _reply, done) => this.check(request, done));
  }

  private check(request: FastifyRequest, done: HookHandlerDoneFunction): void {
    const access = accessOf(request);
    if (access === 'open') return done();

    const { authorization = '' } = request.headers;
    const scheme = BEARER.exec(authorization);
    const caller = scheme
      ? this.tokens.check(authorization.slice(scheme[0].length))
      : unauthorized('Send a token in the Authorization header, as `Bearer <token>`.');
    if (caller instanceof Promise) void caller.then((found) => done(this.admit(request, access, found)));
    else done(this.admit(request, access, caller));
  }

  private admit(request: FastifyRequest, access: Access, caller: Caller | Error): Error | undefined {
    if (caller instanceof Error) return access === 'optional' ? undefined : caller;
    request.caller = caller;
    if (caller.role === 'staff') return undefined;
    if (access === 'staff') return new Problem(403, 'forbidden', 'This route needs a staff token.');
    return this.rateLimit.count(caller.id);
  }
}

/** Goes by the pattern that the router matched, since a raw URL can spell one path in many ways. */
function accessOf({ routeOptions: { url: pattern, config } }: FastifyRequest): Access {
  if (pattern === undefined) return 'open';
  if (STAFF_ONLY.test(pattern)) return 'staff';
  if (config.checksToken) return 'optional';
  if (config.public) return 'open';
  return PAGES.test(pattern) ? 'open' : 'customer';
}
