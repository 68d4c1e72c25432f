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

  await bench.withShop({ WEBHOOK_ALLOWED_NETWORKS: '127.0.0.1/32' }, async (shop) => {
    const history = await startHistory(shop);
    const medians: Map<string, number>[] = [];
    for (const size of sizes) {
      await history.grow(size);
      const times: { route: string; ms: number }[] = [];
      const visit: Visit = async (client, route, [...ids] = [], body) => {
        const [method, path] = route.replace(/\{\w+\}/g, () => encodeURIComponent(ids.shift()!)).split(' ');
        const start = performance.now();
        const answer = await client.send(method!, path!, body);
        times.push({ route, ms: performance.now() - start });
        if (answer.status >= 300) throw new Error(`${route}: ${JSON.stringify(answer.body)}`);
        return answer.body;
      };
      for (let pass = 0; pass < PASSES; pass += 1) {
        await readEverything(shop, history, visit);
        await writeEverything(shop, history, visit, webhookUrl);
      }
      await shop.idle();
      for (const args of COMMANDS)
        times.push({ route: `openrun ${args[0]}`, ms: await timeCommand(shop, args) });
      const byRoute = [...groupBy(times, ({ route }) => route)];
      medians.push(new Map(byRoute.map(([route, its]) => [route, percentiles(its.map(({ ms }) => ms)).p50])));
    }

    console.log(
      `From ${round(sizes[1]!)} orders to ${round(sizes[2]!)}, with the median at each of the three sizes:`,
    );
    for (const route of medians[0]!.keys()) {
      const [empty, large, larger] = medians.map((median) => median.get(route)!);
      const note = `${[empty!, large!, larger!].map(round).join(' / ')} ms`;
      // The audit reads every row, and nobody waits on it.
      const ceiling = route === 'openrun audit' ? undefined : 2;
      await bench.report({ name: route, value: larger! / large!, unit: 'times', note, ceiling });
    }
    console.log(`Not timed here: ${(await routesBesides(shop, [...medians[0]!.keys()])).join(', ')}`);
  });
  receiver.close();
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
