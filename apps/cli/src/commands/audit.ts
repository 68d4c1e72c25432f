import type { AuditReport } from '@openrun/operations';
import { Command } from 'commander';
import { JSON_OPTION, print, type Output } from '../operations/print.js';
import { NAME_THE_TRANSPORT, transportIsKnown } from '../operations/transport-is-known.js';
import { withShop } from '../with-shop.js';

export const auditCommand = new Command('audit')
  .description('Check that stock, money and stats balance; safe on a live shop')
  .option(...JSON_OPTION)
  .addHelpText('after', '\nExits with 1 on a violation, or if the audit could not run.')
  .action((output: Output) => {
    const doubt = transportIsKnown() ? undefined : NAME_THE_TRANSPORT;
    return withShop(async (app) => {
      const { Audit } = await import('@openrun/operations');
      const report = await app.get(Audit).check(doubt);
      print(report, output, describe);
      if (!report.ok) process.exitCode = 1;
    });
  });

function describe({ violations, checked, skipped, durationMs }: AuditReport): string[] {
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
