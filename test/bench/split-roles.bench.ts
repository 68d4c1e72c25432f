import { cpus } from 'node:os';
import pidusage from 'pidusage';
import { round, type Bench } from './bench.js';
import { placeOne, rush } from './load.js';

/** One instance takes the orders and another does the rest. The use of the processors shows what gives out first. */
export default async function splitRoles(bench: Bench) {
  await bench.withShop(
    {},
    async (shop) => {
      const worker = await shop.addInstance({}, { roles: 'relay,consumers,jobs' });
      const product = await shop.addProduct({ stock: 1_000_000_000 });
      const place = (seconds: number) =>
        rush(shop, [{ call: () => placeOne(product) }], { connections: 256, seconds, expect: 201 });
      await place(bench.seconds);
      await shop.idle(300_000);

      const pids = [shop.instances[0]!.pid, worker.pid, process.pid];
      const cpuMs = async () => [
        ...(await Promise.all(pids.map(async (pid) => (await pidusage(pid)).ctime))),
        busyMs(),
      ];
      const before = await cpuMs();
      const figure = await place(bench.seconds * 2);
      const [api, rest, load, all] = (await cpuMs()).map((ms, n) => (ms - before[n]!) / (bench.seconds * 20));

      await bench.report({ name: 'An api instance and a worker, one product', unit: 'orders/s', ...figure });
      await bench.report({
        name: `  processors busy, of ${cpus().length * 100}%`,
        value: all!,
        unit: '%',
        note: `api ${round(api!)}, worker ${round(rest!)}, load tool ${round(load!)}, MySQL, Kafka and the rest ${round(all! - api! - rest! - load!)}`,
      });
    },
    { roles: 'api' },
  );
}

function busyMs() {
  return cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys + times.irq, 0);
}
