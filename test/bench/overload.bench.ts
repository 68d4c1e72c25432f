import { Client } from 'undici';
import { round, secondsFor, withPeakMemory, type Bench } from './bench.js';
import { atRate, exchange, get, many, must, percentiles, placeOne, rush, withConnections } from './load.js';

/** Opened beforehand, as a proxy's would be, and enough that no buyer waits for one. */
const CONNECTIONS = 6000;

/** Buyers arrive at three times the rate that the server can take, and do not wait for each other. */
export default async function overload(bench: Bench) {
  await bench.withShop({}, async (shop) => {
    const product = await shop.addProduct({ stock: 1_000_000_000 });
    const peak = () =>
      rush(shop, [{ call: () => placeOne(product) }], {
        connections: 256,
        seconds: bench.seconds,
        expect: 201,
      });
    await peak();
    await shop.idle(300_000);
    const { value: capacity } = await peak();
    await shop.idle(300_000);

    const free = await many(CONNECTIONS, async () => {
      const client = new Client(shop.url);
      await exchange(client, get('/health/live'));
      return client;
    });
    const refusalsMs: number[] = [];
    let placed = 0;
    const arrive = async () => {
      const start = performance.now();
      const client = free.pop();
      if (!client) throw new Error('Every connection is waiting for an answer.');
      const { status } = await exchange(client, placeOne(product));
      free.push(client);
      if (status === 201) placed += 1;
      else if (status === 503) refusalsMs.push(performance.now() - start);
      else throw new Error(`Unexpected answer: ${status}`);
    };
    const { seconds, memoryMb } = await withPeakMemory(shop.instances[0]!, async () => ({
      seconds: await secondsFor(() => atRate({ rate: capacity * 3, seconds: bench.seconds * 2 }, arrive)),
    }));
    await Promise.all(free.map((client) => client.close()));
    const { oldestPendingMs } = (await shop.staff.get('/v1/admin/pipeline')).body;

    await bench.report({
      name: `Orders taken while ${round(capacity * 3)}/s arrive`,
      value: (100 * placed) / seconds / capacity,
      unit: '% of peak',
      memoryMb,
      note: `the oldest event had waited ${oldestPendingMs} ms`,
      floor: 80,
    });
    const value = refusalsMs.length / seconds;
    await bench.report({ name: '  refused with 503', value, unit: 'requests/s', ...percentiles(refusalsMs) });
    const after = await withConnections(shop, (send) =>
      atRate({ rate: capacity / 3, seconds: bench.seconds / 2 }, () => must(send(placeOne(product)))),
    );
    await bench.report({ name: '  straight afterwards, at a third of peak', unit: 'orders/s', ...after });
  });
}
