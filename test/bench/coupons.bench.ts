import { eventually, ok } from '../support/index.js';
import type { Bench } from './bench.js';
import { addCampaign, askForCoupon } from './campaigns.js';
import { many, rush } from './load.js';

/** Fewer than there are customers, so that nobody asks twice. */
const PER_CAMPAIGN = 300_000;

/** Every request is a newcomer's and wins, which is the most work: a ticket, then a coupon and its notice. */
export default async function coupons(bench: Bench) {
  await bench.withShop({}, async (shop) => {
    const campaigns = await many(20, () => addCampaign(shop, PER_CAMPAIGN));
    let asked = 0;
    const current = () => campaigns[Math.floor(asked / PER_CAMPAIGN)];
    const call = () => ((asked += 1), askForCoupon(current()));
    const ask = (seconds: number) => rush(shop, [{ call }], { connections: 256, seconds, expect: 202 });

    const figure = { name: 'Coupon requests accepted', unit: 'requests/s', floors: { burst: 3000 } };
    await bench.burstAndSustain(shop, figure, ask);

    const { endedAt } = await ask(bench.seconds);
    await eventually(async () => {
      const { waiting } = await ok(shop.staff.get(`/v1/admin/coupon-campaigns/${current().id}`));
      if (waiting > 0) throw new Error(`${waiting} requests are undecided.`);
    });
    const value = performance.now() - endedAt;
    await bench.report({ name: '  the last decided after the rush', value, unit: 'ms', ceiling: 1000 });
  });
}
