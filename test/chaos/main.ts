import { randomInt } from 'node:crypto';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command, InvalidArgumentError } from 'commander';
import { AREAS } from './areas/index.js';
import { FAULTS, strikeUntil } from './faults.js';
import { Random } from './random.js';
import { withSite, type Site } from './site.js';
import { audit, compare, recover } from './verify.js';
import { Visit, type Area } from './visit.js';

/** The shop has failed to recover if it is stuck for this long. */
const RECOVERY_MS = 240_000;

function wholeNumber(text: string) {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

const goal = new Command('npm run chaos --')
  .description(
    'Breaks a private shop of two instances under load, then checks it against what its clients were told. ' +
      'It strikes with every kind of fault, and goes on until --seconds, --faults and --orders are all reached.',
  )
  .option('--seed <text>', "fixes the faults, their order and each visitor's choices", String(randomInt(1e6)))
  .option('--seconds <n>', 'the least time under load', wholeNumber, 30)
  .option('--faults <n>', 'the least number of faults', wholeNumber, FAULTS.length)
  .option('--orders <n>', 'the least number of orders', wholeNumber, 500)
  .option('--clients <n>', 'visitors at a time', wholeNumber, 200)
  .parse()
  .opts<{ seed: string; seconds: number; faults: number; orders: number; clients: number }>();

const problems: string[] = [];
const visits: Visit[] = [];
const struck = new Map<string, number>();
const tally = { faults: 0, orders: 0, startedAt: 0, lastVisitAt: 0 };

const elapsed = () => (Date.now() - tally.startedAt) / 1000;
const say = (text: string) => console.log(`${elapsed().toFixed(0).padStart(4)} s  ${text}`);
const row = (label: string, value: number) =>
  console.log(`  ${label.padEnd(32)}${value.toLocaleString('en').padStart(9)}`);

/** Clients go on until the last fault is undone, and then finish their visits. */
async function rampage(site: Site, areas: Area[]) {
  let open = true;
  async function client(home: number) {
    while (open) {
      const name = `visitor-${visits.length}`;
      const visit = new Visit(name, new Random(`${goal.seed} ${name}`), site.slots, home);
      visits.push(visit);
      for (const area of areas) await area.act?.(visit);
      if (visit.order) tally.orders += 1;
      tally.lastVisitAt = Date.now();
    }
  }
  async function watch() {
    while (Date.now() - tally.lastVisitAt < RECOVERY_MS) await sleep(1000);
    throw new Error(`No visit has ended for ${RECOVERY_MS / 1000} s.`);
  }
  const enough = () =>
    elapsed() >= goal.seconds && tally.faults >= goal.faults && tally.orders >= goal.orders;

  tally.startedAt = tally.lastVisitAt = Date.now();
  const clients = Array.from({ length: goal.clients }, (_, home) =>
    client(home).catch((error: Error) => problems.push(error.message)),
  );
  const faults = strikeUntil(
    site,
    goal.seed,
    () => enough() || problems.length > 0,
    (name) => {
      struck.set(name, (struck.get(name) ?? 0) + 1);
      say(`${String(tally.orders).padStart(6)} orders  fault ${++tally.faults}: ${name}`);
    },
  ).finally(() => (open = false));
  await Promise.race([Promise.all([faults, ...clients]), watch()]);
}

async function run(site: Site) {
  const { shop } = site;
  const areas: Area[] = [];
  for (const open of AREAS) areas.push(await open(shop));
  await rampage(site, areas);
  say('Waiting for the shop to finish its work');
  await recover(site, RECOVERY_MS);
  for (const area of areas) await area.lookBack?.();

  say('Comparing');
  console.log('\nFaults');
  for (const { name } of FAULTS) row(name, struck.get(name)!);
  row('requests sent again', Visit.repeats);
  console.log('Compared');
  const orders = visits.flatMap(({ order }) => order ?? []);
  for (const comparison of areas.flatMap((area) => area.comparisons(orders, visits))) {
    row(comparison.name, comparison.recorded.length);
    problems.push(...(await compare(shop, comparison)));
  }
  const report = await audit(shop);
  row("the audit's invariants", report.invariants);
  problems.push(...report.problems);
}

async function keepLogs({ history }: Site) {
  const dir = await mkdtemp(join(tmpdir(), 'openrun-chaos-'));
  for (const [index, { log }] of history.entries())
    await writeFile(join(dir, `instance-${index}.log`), log.join('\n'));
  console.log(`\nThe instances' logs are in ${dir}`);
}

console.log(`Seed ${goal.seed}`);
await withSite(problems, async (site) => {
  await run(site).catch((error: Error) => problems.push(`The run could not finish: ${error.message}`));
  if (problems.length > 0) await keepLogs(site);
});

for (const problem of problems.slice(0, 30)) console.log(`\n${problem.replaceAll('\n', '\n  ')}`);
const verdict =
  problems.length > 0 ? `FAILED with ${problems.length} problems` : 'Nothing lost, nothing doubled';
console.log(
  `\n${verdict}: ${tally.faults} faults, ${tally.orders.toLocaleString('en')} orders, seed ${goal.seed}.`,
);
process.exit(problems.length > 0 ? 1 : 0);
