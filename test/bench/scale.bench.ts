import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { groupBy } from '@openrun/database';
import { FakeToss } from '../support/gateways/fake-toss.js';
import { ok, type Shop } from '../support/index.js';
import { startSmtpServer, type SmtpServer } from '../support/smtp-server.js';
import { round, type Bench } from './bench.js';
import { startHistory } from './big-shop.js';
import { readEverything, writeEverything, type Visit } from './every-route.js';
import { percentiles } from './load.js';
import { openStreams, prepareCommands, visitRarities, type Timer } from './rare-routes.js';

const PASSES = 15;

/** These read or write every row by their nature, and nobody sits waiting for them. They run once and have no ceiling. */
const WHOLE_SHOP = [
  'GET /v1/admin/audit',
  'GET /v1/admin/products/export',
  'GET /v1/admin/stats/products.csv',
];

/** Each route and command, one call at a time, on a shop that is nearly empty, then large, then ten times larger. */
export default async function scale(bench: Bench) {
  const sizes = [100, 10_000 * bench.seconds, 100_000 * bench.seconds];
  const receiver = createServer((_, response) => response.end()).listen(0, '127.0.0.1');
  await once(receiver, 'listening');
  const webhookUrl = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/`;
  const [smtp, toss] = [await startSmtpServer(), await new FakeToss().start()];
  const settings = {
    WEBHOOK_ALLOWED_NETWORKS: '127.0.0.1/32',
    PASSWORD_RESET_URL: 'https://shop.example/reset',
    ...smtp.settings,
    ...toss.settings,
  };

  const open = <T>(work: (shop: Shop) => Promise<T>) => bench.withShop(settings, work);
  const compare = async (shops: Shop[]) => {
    const visitors = [];
    for (const [index, shop] of shops.entries())
      visitors.push(await prepareVisitor(shop, sizes[index]!, webhookUrl, smtp));
    // The shops take turns, so that the machine's drift falls on all alike.
    for (let pass = 0; pass < PASSES; pass += 1) for (const visitor of visitors) await visitor.visitRoutes();
    for (const visitor of visitors) await visitor.runCommands();
    for (const visitor of visitors) await visitor.readWholeShop();
    const medians = visitors.map((visitor) => visitor.medians());

    console.log(
      `From ${round(sizes[1]!)} orders to ${round(sizes[2]!)}, with the median at each of the three sizes:`,
    );
    for (const route of medians[0]!.keys()) {
      const [empty, large, larger] = medians.map((median) => median.get(route)!);
      const note = `${[empty!, large!, larger!].map(round).join(' / ')} ms`;
      const ceiling = WHOLE_SHOP.includes(route) ? undefined : 2;
      await bench.report({ name: route, value: larger! / large!, unit: 'times', note, ceiling });
    }
    const untimed = await routesBesides(shops[0]!, [...medians[0]!.keys()]);
    if (untimed.length > 0) throw new Error(`These routes are not timed: ${untimed.join(', ')}`);
  };
  await open((empty) => open((large) => open((larger) => compare([empty, large, larger]))));
  receiver.close();
  toss.stop();
  await smtp.close();
}

async function prepareVisitor(shop: Shop, orders: number, webhookUrl: string, smtp: SmtpServer) {
  const history = await startHistory(shop);
  await history.grow(orders);
  const times: { route: string; ms: number }[] = [];
  const timed: Timer = async (route, work) => {
    const start = performance.now();
    const result = await work();
    times.push({ route, ms: performance.now() - start });
    return result;
  };
  const visit: Visit = async (client, route, [...ids] = [], body) => {
    const [method, path] = route.replace(/\{\w+\}/g, () => encodeURIComponent(ids.shift()!)).split(' ');
    const answer = await timed(route, () => client.send(method!, path!, body));
    if (answer.status >= 300) throw new Error(`${route}: ${JSON.stringify(answer.body)}`);
    return answer.body;
  };
  return {
    async visitRoutes() {
      await readEverything(shop, history, visit);
      await writeEverything(shop, history, visit, webhookUrl);
      await visitRarities(shop, history, visit, smtp);
      await openStreams(shop, history, timed);
      await shop.idle();
    },
    async runCommands() {
      const directory = await mkdtemp(join(tmpdir(), 'openrun-bench-'));
      for (const [name, args] of await prepareCommands(shop, history, directory)) {
        const { code, stdout, stderr } = await timed(`openrun ${name}`, () =>
          shop.cli([...name.split(' '), ...args]),
        );
        if (code !== 0) throw new Error(`openrun ${name}: ${stdout}${stderr}`);
      }
      await rm(directory, { recursive: true });
    },
    async readWholeShop() {
      for (const route of WHOLE_SHOP) await visit(shop.staff, route);
    },
    medians() {
      const byRoute = [...groupBy(times, ({ route }) => route)];
      return new Map(byRoute.map(([route, its]) => [route, percentiles(its.map(({ ms }) => ms)).p50]));
    },
  };
}

async function routesBesides({ anonymous }: Shop, timed: string[]) {
  const { paths } = await ok(anonymous.get('/openapi.json'));
  const known = new Set(timed.map((route) => route.split('?')[0]));
  return Object.entries<object>(paths)
    .flatMap(([path, methods]) => Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`))
    .filter((route) => !known.has(route));
}
