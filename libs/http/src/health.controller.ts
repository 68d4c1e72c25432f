import { Controller, Get } from '@nestjs/common';
import { Database } from '@openrun/database';
import { z } from 'zod';
import { Problem } from './problem.js';
import { Route } from './route.js';

const healthSchema = z.object({ status: z.literal('ok') });

type Health = z.output<typeof healthSchema>;

@Controller('health')
export class HealthController {
  constructor(private readonly database: Database) {}

  @Get('live')
  @Route('Whether the process answers', { public: true, returns: healthSchema })
  live(): Health {
    return { status: 'ok' };
  }

  /** Kafka is not asked, since orders are taken without it. */
  @Get('ready')
  @Route('Whether the instance can take traffic', { public: true, returns: healthSchema })
  async ready(): Promise<Health> {
    await this.database.query('SELECT 1').catch(() => {
      throw new Problem(503, 'unavailable', 'Not ready: database.', { retryAfter: 1 });
    });
    return { status: 'ok' };
  }
}
