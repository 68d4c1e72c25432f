import { STATUS_CODES } from 'node:http';
import { z } from 'zod';

export const problemSchema = z.looseObject({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string().describe('Stable, for programs to act on.'),
  detail: z.string().describe('What happened and what to do next, for people.'),
  errors: z
    .array(
      z.object({ field: z.string(), message: z.string(), line: z.int().optional().describe('In a file.') }),
    )
    .optional(),
  errorCount: z.int().optional().describe('All the errors in a file, listed or not.'),
});

interface FieldError {
  field: string;
  message: string;
}

/** A refusal, sent as RFC 9457 problem details. `extra` joins the body; its `retryAfter` (seconds) is also a header. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    detail: string,
    readonly extra: Record<string, unknown> = {},
  ) {
    // After a sell-out nearly every answer is a refusal, and a stack trace would be most of its cost.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(detail);
    Error.stackTraceLimit = stackTraceLimit;
  }

  toJSON(): z.output<typeof problemSchema> {
    const { status, code, message: detail } = this;
    return {
      type: 'about:blank',
      title: STATUS_CODES[status] ?? 'Error',
      status,
      code,
      detail,
      ...this.extra,
    };
  }
}

/** Also the answer for another customer's resource, so that ids reveal nothing. */
export function notFound(what: string): Problem {
  return new Problem(404, 'not_found', `There is no such ${what}.`);
}

export function invalidRequest(...errors: FieldError[]): Problem {
  const detail = errors.map(({ field, message }) => `${field}: ${message}`).join('; ');
  return new Problem(400, 'invalid_request', detail, { errors });
}
