import { readFile, stat } from 'node:fs/promises';
import type { INestApplicationContext } from '@nestjs/common';
import type { Finding, ImportOptions, ImportReport } from '@openrun/spreadsheets';
import { SingleBar } from 'cli-progress';
import { Command } from 'commander';
import type { z } from 'zod';
import { JSON_OPTION, print, type Output } from '../operations/print.js';
import { parseAsQuery } from '../parse-options.js';
import { withShop } from '../with-shop.js';

/** Who the stock ledger and an order's timeline name for an import from the command line. */
export const COMMAND_LINE = 'cli';

const REFUSED = 2;
const WARNINGS_SHOWN = 20;

interface Importer<Query, Report> {
  query: z.ZodType<Query>;
  run(file: Buffer, options: Query & ImportOptions): Promise<Report>;
  summarize(report: Report): string;
}

export function importCommand<Query, Report extends ImportReport>(
  description: string,
  load: (app: INestApplicationContext) => Promise<Importer<Query, Report>>,
): Command {
  return new Command('import')
    .description(description)
    .argument('<file>', 'CSV or xlsx')
    .option('--dry-run', 'check the file and report what would change, changing nothing')
    .option('--encoding <name>', 'for CSV that is not UTF-8; Korean Excel writes cp949')
    .option('--sheet <name>', 'the sheet to read, if several have the header')
    .option(...JSON_OPTION)
    .addHelpText('after', `\nExits with ${REFUSED} if the file was refused, and with 1 on any other failure.`)
    .action(async (path: string, { json, ...given }: Output) => {
      const { Problem } = await import('@openrun/http');
      try {
        const file = await readWithinLimit(path);
        await withShop(async (app) => {
          const importer = await load(app);
          const options = parseAsQuery(importer.query, given);
          const report = await withBar((onProgress) => importer.run(file, { ...options, onProgress }));
          print(report, { json }, () => [...remarksOn(report), importer.summarize(report)]);
        });
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        const errors = (error.extra.errors ?? []) as Finding[];
        print(
          error,
          { json },
          () => [...errors.map(describe), error.message],
          json ? console.log : console.error,
        );
        process.exitCode = REFUSED;
      }
    });
}

async function readWithinLimit(path: string): Promise<Buffer> {
  const { assertFileSize } = await import('@openrun/spreadsheets');
  const file = await stat(path).catch((cause: unknown) => {
    throw new Error(`Cannot read ${path}.`, { cause });
  });
  if (file.isDirectory()) throw new Error(`${path} is a folder. Name a CSV or xlsx file.`);
  assertFileSize(file.size);
  return readFile(path);
}

/** The bar draws only on a terminal. */
function withBar<T>(work: (onProgress: ImportOptions['onProgress']) => Promise<T>): Promise<T> {
  const bar = new SingleBar({ format: '{stage} {bar} {percentage}%', clearOnComplete: true, linewrap: true });
  bar.start(1, 0, { stage: 'reading ' });
  return work((stage, done) => bar.update(done, { stage: stage.padEnd(8) })).finally(() => bar.stop());
}

function remarksOn({ dryRun, ignoredColumns, warnings, warningCount }: ImportReport): string[] {
  return [
    ...warnings.slice(0, WARNINGS_SHOWN).map((warning) => `Warning, ${describe(warning)}`),
    ...(warningCount > WARNINGS_SHOWN
      ? [`${warningCount - WARNINGS_SHOWN} more warnings, which --json lists.`]
      : []),
    ...(ignoredColumns.length > 0 ? [`Ignored columns: ${ignoredColumns.join(', ')}`] : []),
    ...(dryRun ? ['Dry run: nothing was changed.'] : []),
  ];
}

function describe({ line, field, message }: Finding): string {
  return `line ${line}, ${field}: ${message}`;
}
