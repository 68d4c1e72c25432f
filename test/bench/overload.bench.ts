import { Client } from 'undici';
import type { Shop } from '../support/index.js';
import { round, secondsFor, withPeakMemory, type Bench } from './bench.js';
import { atRate, exchange, get, many, must, percentiles, placeOne, rush, withConnections } from './load.js';

/** Opened beforehand, as a proxy's would be. A buyer who finds none free waits for the next. */
const CONNECTIONS = 6000;
const TURNS = 3;

/** Buyers arrive at three times the rate that the server can take, and do not wait for each other. */
export default async function overload(bench: Bench) {
  await bench.withShop({}, async (shop) => {
    const product = await shop.addProduct({ stock: 1_000_000_000 });
    const measurePeak = async () => {
      const load = { connections: 256, seconds: bench.seconds, expect: 201 };
      const { value } = await rush(shop, [{ call: () => placeOne(product) }], load);
      await shop.idle(300_000);
      return value;
    };
    await measurePeak();

    // The machine drifts between a peak and the flood after it, so the turn with the median share is shown.
    const turns = [];
    while (turns.length < TURNS) {
      const peak = await measurePeak();
      const flooded = await flood(shop, product, { rate: peak * 3, seconds: bench.seconds * 2 });
      const { oldestPendingMs } = (await shop.staff.get('/v1/admin/pipeline')).body;
      const after = await withConnections(shop, (send) =>
        atRate({ rate: peak / 3, seconds: bench.seconds / 2 }, () => must(send(placeOne(product)))),
      );
      turns.push({ ...flooded, peak, share: (100 * flooded.taken) / peak, oldestPendingMs, after });
      await shop.idle(300_000);
    }
    turns.sort((a, b) => a.share - b.share);
    const { peak, share, refused, oldestPendingMs, after } = turns[Math.floor(TURNS / 2)]!;

    await bench.report({
      name: `Orders taken while ${round(peak * 3)}/s arrive`,
      value: share,
      unit: '% of peak',
      memoryMb: Math.max(...turns.map(({ memoryMb }) => memoryMb)),
      note: `from ${turns.map((turn) => round(turn.share)).join(', ')}; the oldest event had waited ${oldestPendingMs} ms`,
      floor: 80,
    });
    await bench.report({ name: '  refused with 503', unit: 'requests/s', ...refused });
    await bench.report({ name: '  straight afterwards, at a third of peak', unit: 'orders/s', ...after });
  });
}

async function flood(shop: Shop, product: { id: string }, arrivals: { rate: number; seconds: number }) {
  const free = await many(CONNECTIONS, async () => {
    const client = new Client(shop.url);
    await exchange(client, get('/health/live'));
    return client;
  });
  const waiting: ((client: Client) => void)[] = [];
  const refusalsMs: number[] = [];
  let placed = 0;
  const arrive = async () => {
    const start = performance.now();
    const client = free.pop() ?? (await new Promise<Client>((resolve) => waiting.push(resolve)));
    const { status } = await exchange(client, placeOne(product));
    if (waiting.length > 0) waiting.shift()!(client);
    else free.push(client);
    if (status === 201) placed += 1;
    else if (status === 503) refusalsMs.push(performance.now() - start);
    else throw new Error(`Unexpected answer: ${status}`);
  };
  const { seconds, memoryMb } = await withPeakMemory(shop.instances[0]!, async () => ({
    seconds: await secondsFor(() => atRate(arrivals, arrive)),
  }));
  await Promise.all(free.map((client) => client.close()));
  const refused = { value: refusalsMs.length / seconds, ...percentiles(refusalsMs) };
  return { taken: placed / seconds, refused, memoryMb };
}
