import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { groupBy } from '@openrun/database';
import { ok, type Shop } from '../support/index.js';
import { round, secondsFor, type Bench } from './bench.js';
import { startHistory } from './big-shop.js';
import { readEverything, writeEverything, type Visit } from './every-route.js';
import { percentiles } from './load.js';

const PASSES = 15;
const COMMANDS = [['pipeline'], ['failures', 'list'], ['token', '--sub', 'someone'], ['audit']];

/** Each route and command, one call at a time, on a shop that is nearly empty, then large, then ten times larger. */
export default async function scale(bench: Bench) {
  const sizes = [100, 10_000 * bench.seconds, 100_000 * bench.seconds];
  const receiver = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
  await once(receiver, 'listening');
  const webhookUrl = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/`;

  const open = <T>(work: (shop: Shop) => Promise<T>) =>
    bench.withShop({ WEBHOOK_ALLOWED_NETWORKS: '127.0.0.1/32' }, work);
  const compare = async (shops: Shop[]) => {
    const visitors = [];
    for (const [index, shop] of shops.entries())
      visitors.push(await prepareVisitor(shop, sizes[index]!, webhookUrl));
    // The shops take turns, so that the machine's drift falls on all alike.
    for (let pass = 0; pass < PASSES; pass += 1) for (const visitor of visitors) await visitor.visitRoutes();
    for (const args of COMMANDS) for (const visitor of visitors) await visitor.runCommand(args);
    const medians = visitors.map((visitor) => visitor.medians());

    console.log(
      `From ${round(sizes[1]!)} orders to ${round(sizes[2]!)}, with the median at each of the three sizes:`,
    );
    for (const route of medians[0]!.keys()) {
      const [empty, large, larger] = medians.map((median) => median.get(route)!);
      const note = `${[empty!, large!, larger!].map(round).join(' / ')} ms`;
      // The audit reads every row, and no customer waits for it.
      const ceiling = route === 'openrun audit' ? undefined : 2;
      await bench.report({ name: route, value: larger! / large!, unit: 'times', note, ceiling });
    }
    console.log(`Not timed here: ${(await routesBesides(shops[0]!, [...medians[0]!.keys()])).join(', ')}`);
  };
  await open((empty) => open((large) => open((larger) => compare([empty, large, larger]))));
  receiver.close();
}

async function prepareVisitor(shop: Shop, orders: number, webhookUrl: string) {
  const history = await startHistory(shop);
  await history.grow(orders);
  const times: { route: string; ms: number }[] = [];
  const visit: Visit = async (client, route, [...ids] = [], body) => {
    const [method, path] = route.replace(/\{\w+\}/g, () => encodeURIComponent(ids.shift()!)).split(' ');
    const start = performance.now();
    const answer = await client.send(method!, path!, body);
    times.push({ route, ms: performance.now() - start });
    if (answer.status >= 300) throw new Error(`${route}: ${JSON.stringify(answer.body)}`);
    return answer.body;
  };
  return {
    async visitRoutes() {
      await readEverything(shop, history, visit);
      await writeEverything(shop, history, visit, webhookUrl);
      await shop.idle();
    },
    async runCommand(args: string[]) {
      times.push({ route: `openrun ${args[0]}`, ms: await timeCommand(shop, args) });
    },
    medians() {
      const byRoute = [...groupBy(times, ({ route }) => route)];
      return new Map(byRoute.map(([route, its]) => [route, percentiles(its.map(({ ms }) => ms)).p50]));
    },
  };
}

async function timeCommand(shop: Shop, args: string[]) {
  const seconds = await secondsFor(async () => {
    const { code, stdout, stderr } = await shop.cli(args);
    if (code !== 0) throw new Error(`openrun ${args.join(' ')}: ${stdout}${stderr}`);
  });
  return seconds * 1000;
}

async function routesBesides({ anonymous }: Shop, timed: string[]) {
  const { paths } = await ok(anonymous.get('/openapi.json'));
  const known = new Set(timed.map((route) => route.split('?')[0]));
  return Object.entries<object>(paths)
    .flatMap(([path, methods]) => Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`))
    .filter((route) => !known.has(route));
}
