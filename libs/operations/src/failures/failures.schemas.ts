import { id, pageQuery, text, time, timeInput } from '@openrun/http';
import { JOB_STATES } from '@openrun/messaging';
import { z } from 'zod';
import { ACTIONS } from './failure-action.entity.js';

export const FAILURE_STATES = ['FAILED', 'DEAD_LETTER'] as const;

/** The most failures that one call retries or discards. */
export const MAX_PER_CALL = 1000;

const filter = z.strictObject({
  kind: z.string().min(1).max(64).optional(),
  state: z.enum(FAILURE_STATES).optional(),
  since: timeInput.optional().describe('Last failed at or after this time.'),
  until: timeInput.optional().describe('Last failed before this time.'),
});

const cursor = pageQuery.shape.cursor.refine(
  (parts) => !parts || (parts.length === 2 && /^\d{1,14}$/.test(parts[0]!)),
  'must be the nextCursor of an earlier answer',
);

export const failuresQuery = filter.extend({ limit: pageQuery.shape.limit, cursor });

const reason = text(500).optional().describe('Kept in the record of actions.');

export const reasonBody = z.strictObject({ reason }).default({});

export const selectionBody = z
  .strictObject({
    ids: z.array(id).min(1).max(MAX_PER_CALL).optional(),
    filter: filter
      .refine((fields) => Object.values(fields).some(Boolean), 'must name a kind, a state or a time')
      .optional(),
    cursor,
    reason,
  })
  .refine(({ ids, filter }) => !ids !== !filter, 'give either ids or a filter');

export const retryDueBody = z
  .strictObject({
    kind: filter.shape.kind,
    waitedSeconds: z
      .int()
      .min(0)
      .max(86_400)
      .default(60)
      .describe('A FAILED job is due once its last failure is this old, whatever its backoff says.'),
  })
  .prefault({});

export const actionsQuery = pageQuery.extend({ jobId: id.optional() });

export const actionSchema = z.object({
  id: z.string(),
  action: z.enum(ACTIONS),
  jobId: z.string(),
  kind: z.string(),
  actor: z.string(),
  via: z.enum(['api', 'cli']),
  reason: z.string().nullable(),
  createdAt: time,
});

export const failureSchema = z.object({
  id: z.string(),
  kind: z.string(),
  state: z.enum(JOB_STATES),
  failures: z.int().describe('Failed runs that count towards becoming a dead letter.'),
  lastError: z.string().nullable(),
  nextAttemptAt: time.nullable(),
  createdAt: time,
  updatedAt: time,
});

export const failureDetailSchema = failureSchema.extend({
  payload: z.unknown().describe("For a parked event, `valueBase64` has the message's exact bytes."),
  valueText: z.string().optional().describe("A parked event's bytes, read as UTF-8."),
  attempts: z
    .array(z.object({ at: time, outcome: z.string(), error: z.string() }))
    .describe('The latest runs that did not finish the job, oldest first.'),
  actions: z.array(actionSchema).describe('The latest actions of operators, newest first.'),
});

export const resolutionSchema = z.object({
  changed: z.int(),
  refused: z.array(z.object({ id: z.string(), code: z.string(), detail: z.string() })),
  nextCursor: z.string().nullable().describe('If set, send it as `cursor` with the same filter to go on.'),
});

export const retriedSchema = resolutionSchema.pick({ changed: true });

export type FailuresQuery = z.output<typeof failuresQuery>;
export type ReasonBody = z.output<typeof reasonBody>;
export type Selection = z.output<typeof selectionBody>;
export type RetryDue = z.output<typeof retryDueBody>;
export type ActionsQuery = z.output<typeof actionsQuery>;
export type ActionView = z.output<typeof actionSchema>;
export type Failure = z.output<typeof failureSchema>;
export type FailureDetail = z.output<typeof failureDetailSchema>;
export type Resolution = z.output<typeof resolutionSchema>;
export type Retried = z.output<typeof retriedSchema>;
