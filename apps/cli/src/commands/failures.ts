import { userInfo } from 'node:os';
import type { Operator, Remedy, Resolution } from '@openrun/operations';
import { Command } from 'commander';
import { describeActions, describeFailure, describeFailures } from '../operations/describe-failures.js';
import { JSON_OPTION, print, type Output } from '../operations/print.js';
import { parseOptions } from '../parse-options.js';
import { withShop } from '../with-shop.js';

type Options = Output & Record<string, unknown>;

export const failuresCommand = new Command('failures').description(
  'List, retry or discard failed jobs, dead letters and parked events',
);

paged(filtered(subcommand('list', 'List failures, latest first'))).action(({ json, ...options }: Options) =>
  withShop(async (app) => {
    const { Failures, failuresQuery } = await import('@openrun/operations');
    print(await app.get(Failures).list(parseOptions(failuresQuery, options)), { json }, describeFailures);
  }),
);

subcommand('show <id>', 'Show a job with its payload and attempts').action((id: string, output: Output) =>
  withShop(async (app) => {
    const { Failures } = await import('@openrun/operations');
    print(await app.get(Failures).show(id), output, describeFailure);
  }),
);

remedy('retry', 'Run failures again now, with a fresh allowance of attempts', 'Retried');
remedy('discard', 'Give failures up for good', 'Discarded');

subcommand('retry-due', 'Run FAILED jobs now instead of at the end of their backoff; for a scheduler')
  .option('--kind <kind>', 'only jobs of this kind')
  .option('--waited-seconds <n>', 'only jobs whose last failure is this old (default: 60)', Number)
  .action(({ json, ...options }: Options) =>
    withShop(async (app) => {
      const { ResolveFailures, retryDueBody } = await import('@openrun/operations');
      const retried = await app
        .get(ResolveFailures)
        .retryDue(parseOptions(retryDueBody, options), operator());
      print(retried, { json }, ({ changed }) => [`Retried ${changed}.`]);
    }),
  );

paged(subcommand('actions', 'List who retried or discarded what, latest first'))
  .option('--job-id <id>', 'only actions on this job')
  .action(({ json, ...options }: Options) =>
    withShop(async (app) => {
      const { FailureActions, actionsQuery } = await import('@openrun/operations');
      print(
        await app.get(FailureActions).list(parseOptions(actionsQuery, options)),
        { json },
        describeActions,
      );
    }),
  );

function remedy(action: Remedy, description: string, done: string): void {
  filtered(subcommand(`${action} [ids...]`, `${description}, by id or by filter`))
    .option('--reason <text>', 'kept in the record of actions')
    .addHelpText('after', '\nExits with 1 if any was refused. The others are still changed.')
    .action((ids: string[], { json, reason, ...filter }: Options) => {
      if (ids.length > 0 === Object.keys(filter).length > 0)
        throw new Error('Give either job ids, or a filter: --kind, --state, --since or --until.');
      return withShop(async (app) => {
        const { ResolveFailures, selectionBody } = await import('@openrun/operations');
        const total: Resolution = { changed: 0, refused: [], nextCursor: null };
        do {
          const which = ids.length > 0 ? { ids } : { filter, cursor: total.nextCursor ?? undefined };
          const selection = parseOptions(selectionBody, { ...which, reason });
          const { changed, refused, nextCursor } = await app
            .get(ResolveFailures)
            .many(action, selection, operator());
          total.changed += changed;
          total.refused.push(...refused);
          total.nextCursor = nextCursor;
        } while (total.nextCursor);

        print(total, { json }, ({ changed, refused }) => [
          ...refused.map(({ id, detail }) => `Refused ${id}: ${detail}`),
          `${done} ${changed}.`,
        ]);
        if (total.refused.length > 0) process.exitCode = 1;
      });
    });
}

function subcommand(usage: string, description: string): Command {
  return failuresCommand
    .command(usage)
    .description(description)
    .option(...JSON_OPTION);
}

function filtered(command: Command): Command {
  return command
    .option('--kind <kind>', 'only jobs of this kind, as `openrun pipeline` lists them')
    .option('--state <state>', 'FAILED or DEAD_LETTER', (state) => state.toUpperCase())
    .option('--since <time>', 'last failed at or after this RFC 3339 time')
    .option('--until <time>', 'last failed before this RFC 3339 time');
}

function paged(command: Command): Command {
  return command
    .option('--limit <n>', 'at most 100 (default: 20)')
    .option('--cursor <cursor>', 'where the previous page ended');
}

function operator(): Operator {
  try {
    return { actor: userInfo().username, via: 'cli' };
  } catch {
    // Containers often run under a user id that has no name.
    return { actor: `uid ${process.getuid?.()}`, via: 'cli' };
  }
}
