import { readdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { Argument, Command } from 'commander';
import { Agent, setGlobalDispatcher } from 'undici';
import { withPrivateStack } from '../support/private-stack.js';
import { Bench, type Scenario } from './bench.js';

const FIRST = 'hot-product';
const found = readdirSync(import.meta.dirname).flatMap((file) => file.match(/^(.+)\.bench\.ts$/)?.[1] ?? []);
const all = [FIRST, ...found.filter((name) => name !== FIRST)];

const command = new Command('npm run bench --')
  .description(
    'Measures the built server over HTTP, on a private MySQL and Kafka unless DATABASE_URL and KAFKA_BROKERS are set.',
  )
  .addArgument(new Argument('[scenarios...]', 'all of them unless given').choices(all))
  .option('--seconds <n>', 'the length of each measurement', Number, 10)
  .option(
    '--sustain <n>',
    'the seconds for which a rate is sustained; the soak lasts five times as long',
    Number,
    120,
  )
  .parse();

// The audit of a million orders can take longer than the five minutes that `fetch` waits for an answer.
setGlobalDispatcher(new Agent({ headersTimeout: 0 }));

const bench = new Bench(command.opts().seconds, command.opts().sustain);
await withPrivateStack({ env: { ...process.env, EVENT_TRANSPORT: 'kafka' } }, async () => {
  console.log(
    `${cpus().length} × ${cpus()[0]!.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`,
  );
  for (const name of command.args.length > 0 ? command.args : all) {
    console.log(`\n${name}`);
    const scenario: Scenario = (await import(`./${name}.bench.ts`)).default;
    bench.forgetReferences();
    await scenario(bench).catch((error: unknown) => {
      console.error(error);
      bench.misses.push(`${name} failed`);
    });
  }
});
console.log(
  bench.misses.length > 0
    ? `\nMissed:\n${bench.misses.map((name) => `  ${name}`).join('\n')}`
    : '\nEvery floor was met.',
);
process.exit(bench.misses.length > 0 ? 1 : 0);
