import { round, withPeakMemory, type Bench } from './bench.js';
import { addCampaign, askForCoupon } from './campaigns.js';
import { get, placeOne, rush, type Step } from './load.js';

/** What most of a crowd gets: the product's page, and a refusal. Each is set against a route that does nothing. */
export default async function reads(bench: Bench) {
  await bench.withShop({}, async (shop) => {
    const [product, campaign] = [await shop.addProduct({ stock: 0 }), await addCampaign(shop, 1)];
    const measure = async (call: Step['call'], expect: number, tolerated?: number[]) => {
      const run = (seconds: number) =>
        rush(shop, [{ call }], { connections: 256, seconds, expect, tolerated });
      await run(bench.seconds / 4);
      return withPeakMemory(shop.instances[0]!, () => run(bench.seconds));
    };
    await rush(shop, [{ call: () => askForCoupon(campaign) }], { connections: 1, requests: 1, expect: 202 });
    await shop.idle();

    const report = async (
      name: string,
      floor: number,
      figure: { value: number },
      empty: { value: number },
    ) => {
      await bench.report({ name, unit: 'requests/s', ...figure });
      const note = `which gives ${round(empty.value)}/s`;
      const value = (100 * figure.value) / empty.value;
      await bench.report({ name: '  against an empty route', value, unit: '%', note, floor });
    };
    const empty = get('/health/live');
    const read = await measure(get(`/v1/products/${product.id}`), 200);
    await report('Product read, its view counted', 50, read, await measure(empty, 200));

    // Each refusal is another customer's, so the load tool builds each request anew. It does for the empty route too.
    const built = await measure(() => ({ ...empty, headers: placeOne(product).headers }), 200);
    await report('Order refused, sold out', 40, await measure(() => placeOne(product), 409), built);
    // The one winner comes round again, and is told of their request.
    await report(
      'Coupon refused, sold out',
      40,
      await measure(() => askForCoupon(campaign), 409, [202]),
      built,
    );
  });
}
