import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { randomInt } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { signToken, type Shop } from '../support/index.js';
import type { Bench } from './bench.js';
import { addCampaign, askForCoupon } from './campaigns.js';
import { nextToken, post, rush } from './load.js';

const PRODUCTS = 100_000;
const ORDERS_PER_COUPON = 10;

/** An ordinary busy day: 1 to 5 lines from a large catalog, an address, and a coupon in every tenth order. */
export default async function mixedCarts(bench: Bench) {
  await bench.withShop({}, async (shop) => {
    const products = await importCatalog(shop);
    const coupons = await issueCoupons(shop, 400 * (bench.sustainSeconds + 2 * bench.seconds));
    const shippingAddress = {
      name: 'Recipient',
      phone: '010-0000-0000',
      line1: '1 Sample Road',
      city: 'Seoul',
    };

    let orders = 0;
    const call = () => {
      const items = Array.from({ length: randomInt(1, 6) }, () => ({
        productId: products[randomInt(PRODUCTS)],
        quantity: randomInt(1, 4),
      }));
      const { couponId, token } =
        (orders += 1) % ORDERS_PER_COUPON === 0 ? coupons.pop()! : { token: nextToken() };
      return post('/v1/orders', token, { items, couponId, shippingAddress });
    };
    await bench.burstAndSustain(
      shop,
      { name: 'Place, 1 to 5 lines over 100,000 products', unit: 'orders/s', floors: { burst: 1200 } },
      (seconds) => rush(shop, [{ call }], { connections: 256, seconds, expect: 201 }),
    );
  });
}

async function importCatalog(shop: Shop): Promise<string[]> {
  const directory = await mkdtemp(join(tmpdir(), 'openrun-bench-'));
  const rows = Array.from({ length: PRODUCTS }, (_, n) => `S${n},Product ${n},${1000 + n},1000000\n`);
  await writeFile(join(directory, 'products.csv'), `sku,name,price,stock\n${rows.join('')}`);
  const { code, stderr } = await shop.cli(['products', 'import', join(directory, 'products.csv')]);
  await rm(directory, { recursive: true });
  if (code !== 0) throw new Error(stderr);
  return (await shop.database.query('SELECT id FROM products')).map(({ id }) => id);
}

async function issueCoupons(shop: Shop, count: number): Promise<{ couponId?: string; token: string }[]> {
  const campaign = await addCampaign(shop, count);
  await rush(shop, [{ call: () => askForCoupon(campaign) }], {
    connections: 256,
    requests: count,
    expect: 202,
  });
  await shop.idle(300_000);
  const coupons = await shop.database.query('SELECT id, customer_id FROM coupons ORDER BY RAND()');
  return coupons.map(({ id, customer_id: sub }) => ({ couponId: id, token: signToken({ sub }) }));
}
