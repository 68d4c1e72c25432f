import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { PipelineSummary } from '@openrun/operations';
import { Command } from 'commander';
import { JSON_OPTION, print, table, type Output } from '../operations/print.js';
import { NAME_THE_TRANSPORT, transportIsKnown } from '../operations/transport-is-known.js';
import { withShop } from '../with-shop.js';

export const pipelineCommand = new Command('pipeline')
  .description('Show the events and jobs that are on their way')
  .option(...JSON_OPTION)
  .addHelpText('after', '\nExits with 1 if the database or the broker is unreachable.')
  .action((output: Output) => {
    if (!transportIsKnown()) throw new Error(NAME_THE_TRANSPORT);
    return withShop(async (app) => {
      const { Pipeline } = await import('@openrun/operations');
      const summary = await app.get(Pipeline).summary();
      print(summary, output, describe);
      if (!summary.brokerReachable) process.exitCode = 1;
    });
  });

pipelineCommand
  .command('hold <command> [arguments...]')
  .description('Run a backup command while no event is only in Kafka; orders go on, and their events wait')
  .addHelpText(
    'after',
    '\nExample: openrun pipeline hold -- mysqldump --single-transaction --result-file=shop.sql shop' +
      "\nExits with the command's code, or with 1 if the hold failed.",
  )
  .action(async (command: string, args: string[]) => {
    if (!transportIsKnown()) throw new Error(NAME_THE_TRANSPORT);
    const [code] = await withShop(async (app) => {
      const { HoldRelays } = await import('@openrun/operations');
      return app.get(HoldRelays).during(() => once(spawn(command, args, { stdio: 'inherit' }), 'close'));
    });
    process.exitCode = (code as number | null) ?? 1;
  });

function describe(summary: PipelineSummary): string[] {
  const { transport, brokerReachable, outboxPending, oldestPendingMs, consumers, jobs, relays } = summary;
  return [
    ...table([
      ['Transport', brokerReachable ? transport : `${transport}, UNREACHABLE`],
      [
        'Outbox',
        `${outboxPending} pending, oldest ${seconds(oldestPendingMs)}, ${summary.heldKeys} keys held`,
      ],
      ['Relays', `${relays.length} live, ${summary.unownedLanes.length} lanes without one`],
      ['Consumer lag', brokerReachable ? summary.consumerLag : 'unknown'],
      ['Jobs', `${summary.jobsPending} pending, ${summary.deadLetters} dead letters`],
    ]),
    '',
    ...table([['CONSUMER', 'LAG'], ...consumers.map(({ name, lag }) => [name, lag])]),
    '',
    ...table([
      ['JOB KIND', 'PENDING', 'PROCESSING', 'FAILED', 'DEAD', 'OVERDUE'],
      ...jobs.map((job) => [
        job.kind,
        job.pending,
        job.processing,
        job.failed,
        job.deadLetters,
        seconds(job.oldestDueMs),
      ]),
    ]),
  ];
}

function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}
