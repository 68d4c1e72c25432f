import { round, withPeakMemory, type Bench } from './bench.js';
import { addCampaign, askForCoupon } from './campaigns.js';
import { get, placeOne, rush, type Step } from './load.js';

const TURNS = 5;

type Path = [call: Step['call'], expect: number, tolerated?: number[]];

/** What most of a crowd gets: the product's page, and a refusal. Each is set against a route that does nothing. */
export default async function reads(bench: Bench) {
  await bench.withShop({}, async (shop) => {
    const [product, campaign] = [await shop.addProduct({ stock: 0 }), await addCampaign(shop, 1)];
    await rush(shop, [{ call: () => askForCoupon(campaign) }], { connections: 1, requests: 1, expect: 202 });
    await shop.idle();

    const run = ([call, expect, tolerated]: Path) =>
      rush(shop, [{ call }], { connections: 256, seconds: bench.seconds / 2, expect, tolerated });

    // The two take turns, so that the machine's drift falls on both alike. The turn with the median ratio is shown.
    const compare = async (name: string, floor: number, path: Path, emptyCall: Step['call']) => {
      await run(path);
      const turns = [];
      while (turns.length < TURNS) {
        const figure = await withPeakMemory(shop.instances[0]!, () => run(path));
        const { value: empty } = await run([emptyCall, 200]);
        turns.push({ figure, empty, value: (100 * figure.value) / empty });
      }
      const { figure, empty, value } = turns.sort((a, b) => a.value - b.value)[Math.floor(TURNS / 2)]!;
      await bench.report({ name, unit: 'requests/s', ...figure });
      const note = `which gives ${round(empty)}/s`;
      await bench.report({ name: '  against an empty route', value, unit: '%', note, floor });
    };

    const empty = get('/health/live');
    await compare('Product read, its view counted', 50, [get(`/v1/products/${product.id}`), 200], empty);

    // Each refusal is another customer's, so the load tool builds each request anew. It does for the empty route too.
    const built = () => ({ ...empty, headers: placeOne(product).headers });
    await compare('Order refused, sold out', 40, [() => placeOne(product), 409], built);
    // The one winner comes round again, and is told of their request.
    await compare('Coupon refused, sold out', 40, [() => askForCoupon(campaign), 409, [202]], built);
  });
}
