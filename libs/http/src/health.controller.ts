import { Controller, Get } from '@nestjs/common';
import { z } from 'zod';
import { HealthChecks } from './health-checks.js';
import { Problem } from './problem.js';
import { Route } from './route.js';

const healthSchema = z.object({ status: z.literal('ok') });

type Health = z.output<typeof healthSchema>;

@Controller('health')
export class HealthController {
  constructor(private readonly checks: HealthChecks) {}

  @Get('live')
  @Route('Whether the process answers', { public: true, returns: healthSchema })
  live(): Health {
    return { status: 'ok' };
  }

  @Get('ready')
  @Route('Whether the instance can take traffic', { public: true, returns: healthSchema })
  async ready(): Promise<Health> {
    const failing = await this.checks.failing();
    if (failing.length > 0)
      throw new Problem(503, 'unavailable', `Not ready: ${failing.join(', ')}.`, { retryAfter: 1 });
    return { status: 'ok' };
  }
}
