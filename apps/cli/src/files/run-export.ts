import { createWriteStream, rmSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { INestApplicationContext } from '@nestjs/common';
import type { Cell } from '@openrun/spreadsheets';
import { SingleBar } from 'cli-progress';
import { Command } from 'commander';
import { JSON_OPTION, print, type Output } from '../operations/print.js';
import { withShop } from '../with-shop.js';
import { rowsInWords } from './rows-in-words.js';

interface Export {
  header: string[];
  rows: AsyncIterable<Cell[]>;
}

export function exportCommand(
  description: string,
  load: (app: INestApplicationContext, options: object) => Promise<Export>,
): Command {
  return new Command('export')
    .description(description)
    .argument('<file>', 'the CSV file to write; it appears only once it is complete')
    .option(...JSON_OPTION)
    .action((file: string, { json, ...options }: Output) => {
      if (/\.xlsx?$/i.test(file)) throw new Error('An export is CSV, which Excel opens. Name a .csv file.');
      return withShop(async (app) => {
        const rows = await save(await load(app, options), file);
        print({ file, rows }, { json }, () => [`Wrote ${rowsInWords(rows)} to ${file}.`]);
      });
    });
}

async function save({ header, rows }: Export, file: string): Promise<number> {
  const { writeCsv } = await import('@openrun/spreadsheets');
  // Counting the rows first would take as long as a second export.
  const bar = new SingleBar({
    format: '{value} rows, {duration_formatted}',
    clearOnComplete: true,
    linewrap: true,
  });
  let count = 0;
  async function* counted(): AsyncGenerator<Cell[]> {
    for await (const row of rows) {
      if (++count % 1000 === 0) bar.update(count);
      yield row;
    }
  }

  const partial = `${file}.${process.pid}.partial`;
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.once(signal, () => {
      rmSync(partial, { force: true });
      process.kill(process.pid, signal);
    });
  }
  bar.start(Infinity, 0);
  try {
    // An export of orders holds customers' addresses.
    await pipeline(writeCsv(header, counted()), createWriteStream(partial, { flags: 'wx', mode: 0o600 }));
    await rename(partial, file);
    return count;
  } catch (cause) {
    await rm(partial, { force: true });
    throw new Error(`The export failed, and ${file} was not written.`, { cause });
  } finally {
    bar.stop();
  }
}
