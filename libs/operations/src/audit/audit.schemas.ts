import { time } from '@openrun/http';
import { z } from 'zod';

const violationSchema = z.object({
  invariant: z.string(),
  rule: z.string().describe('What should hold.'),
  rows: z.array(z.record(z.string(), z.unknown())).describe('The ids and figures that break the rule.'),
  truncated: z.boolean().describe('Whether more rows break it than are shown.'),
});

export const auditSchema = z.object({
  ok: z.boolean().describe('Whether every invariant that was checked holds.'),
  violations: z.array(violationSchema),
  checked: z.array(z.string()),
  skipped: z
    .array(z.object({ invariant: z.string(), reason: z.string() }))
    .describe('Invariants that hold only while the pipeline is idle, when it was not.'),
  startedAt: time,
  durationMs: z.int(),
});

export type Violation = z.output<typeof violationSchema>;
export type AuditReport = z.output<typeof auditSchema>;
