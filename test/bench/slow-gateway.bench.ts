import { round, type Bench } from './bench.js';
import { atRate, cancel, checkout, get, must, rush, withConnections, type Paid } from './load.js';

/** No request waits for a refund, so a slow gateway should slow none. */
export default async function slowGateway(bench: Bench) {
  const [instant, slow] = [await withGateway(bench, 0), await withGateway(bench, 10_000)];
  for (const what of ['Cancel', 'Read'] as const) {
    await bench.report({
      name: `${what} p99 with a 10 s gateway, against an instant one`,
      value: slow[what].p99 / instant[what].p99,
      unit: 'times',
      note: `${round(slow[what].p99)} ms and ${round(instant[what].p99)} ms`,
      ceiling: 1.5,
    });
  }
}

/** 100 cancels and 100 reads a second, while refunds take this long. */
function withGateway(bench: Bench, latencyMs: number) {
  const pace = { rate: 100, seconds: bench.seconds * 2 };
  return bench.withShop({}, async (shop) => {
    const product = await shop.addProduct({ stock: 1_000_000 });
    const paid: Paid[] = [];
    const steps = checkout(product, (order) => paid.push(order));
    await rush(shop, steps, { connections: 50, requests: 4 * pace.rate * pace.seconds, expect: 200 });
    await shop.idle();
    await shop.instances[0]!.stop();

    const instance = await shop.addInstance({ SANDBOX_LATENCY_MS: latencyMs });
    const [Cancel, Read] = await withConnections(instance, async (send) => {
      const run = (seconds: number) =>
        Promise.all([
          atRate({ ...pace, seconds }, () => must(send(cancel(paid.pop()!)))),
          atRate({ ...pace, seconds }, (n) =>
            must(send(get(`/v1/orders/${paid[n % pace.rate]!.id}`, paid[n % pace.rate]!.token))),
          ),
        ]);
      await run(pace.seconds / 2);
      return run(pace.seconds);
    });

    // The refunds that are left need not take ten seconds each.
    await instance.stop();
    await shop.addInstance();
    return { Cancel, Read };
  });
}
