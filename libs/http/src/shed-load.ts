import type { FastifyRequest } from 'fastify';
import type { Problem } from './problem.js';

/** Far less than a full queue takes to drain, so no capacity goes unused. */
const CLOSED_MS = 100;

/** By the route's own configuration object, which no other route or server shares. */
const closed = new WeakMap<object, { until: number; refusal: Problem }>();

/** Repeats a refusal for a moment without checking tokens or reading bodies, which would be most of its cost. */
export function closeBriefly({ routeOptions }: FastifyRequest, refusal: Problem): void {
  closed.set(routeOptions.config, { until: performance.now() + CLOSED_MS, refusal });
}

export function refusalFor({ routeOptions }: FastifyRequest): Problem | undefined {
  const closure = closed.get(routeOptions.config);
  return closure && performance.now() < closure.until ? closure.refusal : undefined;
}
