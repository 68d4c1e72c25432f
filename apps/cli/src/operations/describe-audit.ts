import type { AuditReport } from '@openrun/operations';

export function describeAudit({ violations, checked, skipped, durationMs }: AuditReport): string[] {
  return [
    ...violations.flatMap(({ invariant, rule, rows, truncated }) => [
      `VIOLATED ${invariant}: ${rule}`,
      ...rows.map((row) => `  ${JSON.stringify(row)}`),
      ...(truncated ? ['  and more'] : []),
    ]),
    ...skipped.map(({ invariant, reason }) => `Skipped ${invariant}: ${reason}`),
    `${checked.length} invariants checked in ${durationMs} ms: ${violations.length} violated, ${skipped.length} skipped.`,
  ];
}
