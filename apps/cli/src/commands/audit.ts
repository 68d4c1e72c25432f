import { Command } from 'commander';
import { describeAudit } from '../operations/describe-audit.js';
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
      print(report, output, describeAudit);
      if (!report.ok) process.exitCode = 1;
    });
  });
