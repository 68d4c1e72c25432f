import { Command } from 'commander';
import { describeReport } from '../demo/describe-report.js';
import type { SaleSize } from '../demo/flash-sale.js';
import { print, type Output } from '../operations/print.js';
import { wholeNumberOption } from '../whole-number-option.js';

interface Options extends SaleSize, Output {
  allowGivenDatabase?: boolean;
}

export const demoCommand = new Command('demo')
  .description('Play a flash sale against the shop that `openrun start` is running')
  .option('--customers <count>', 'how many come', wholeNumberOption(50, 100_000), 2000)
  .option('--seconds <seconds>', 'the time given to the calm parts', wholeNumberOption(0, 3600), 30)
  .option('--allow-given-database', 'play even if the shop was started with a DATABASE_URL')
  .option('--json', 'print the report as JSON')
  .addHelpText(
    'after',
    `
Each run adds its own limited product, coupon campaign and customers, and they stay in the shop.
Progress goes to standard error. Exits with 1 if the sale could not be played, if the units sold or
the coupons issued differ from those offered, or if the audit finds a violation.`,
  )
  .action(async (options: Options) => {
    const { findLocalShop } = await import('../demo/find-local-shop.js');
    const { playDemo } = await import('../demo/play-demo.js');

    const report = await playDemo(await findLocalShop(options), options);
    print(report, options, describeReport);
    if (!report.ok) process.exitCode = 1;
  });
