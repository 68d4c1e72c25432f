import type { z } from 'zod';

export interface JobDefinition<Payload = unknown> {
  kind: string;
  /** Staff see the payload, so it holds ids and no contact details. */
  schema: z.ZodType<Payload>;
  /** How many of this kind one instance runs at once. */
  concurrency: number;
  deadlineMs: number;
  /** The failure that makes it a dead letter. With the default backoff, 20 span about seven hours. */
  maxFailures: number;
  /** For a kind that most shops never use: the operator's summaries show it only while it has jobs. */
  unlisted?: boolean;
}

export interface RunningJob<Payload> {
  /** The same on every run: the idempotency key to give a provider. */
  id: string;
  payload: Payload;
  /** Above 1, an earlier run may have got as far as the provider. */
  run: number;
  createdAt: Date;
  /** Aborts at the deadline, and at shutdown. */
  signal: AbortSignal;
}

export function defineJob<Payload>(
  definition: Pick<JobDefinition<Payload>, 'kind' | 'schema'> & Partial<JobDefinition<Payload>>,
): JobDefinition<Payload> {
  return { concurrency: 8, deadlineMs: 30_000, maxFailures: 20, ...definition };
}

/** Trying again cannot help, so the job becomes a dead letter at once. */
export class PermanentFailure extends Error {
  override readonly name = 'PermanentFailure';
}

/** Nothing is wrong, but the job cannot finish yet. It runs again after the delay, with no failure counted. */
export class NotYet extends Error {
  override readonly name = 'NotYet';

  constructor(
    reason: string,
    readonly delayMs: number,
  ) {
    super(reason);
  }
}
