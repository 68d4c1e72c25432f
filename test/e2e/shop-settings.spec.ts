import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ok, Shop } from '../support/index.js';

let shop: Shop;
let folder: string;
let file: string;

beforeAll(async () => {
  shop = await Shop.prepare({ EVENT_TRANSPORT: 'direct' });
  await shop.addInstance({ CURRENCY: 'USD', SHOP_TIME_ZONE: 'America/New_York' });
  folder = await mkdtemp(join(tmpdir(), 'openrun-settings-'));
  file = join(folder, 'products.csv');
  await writeFile(file, 'sku,name,price,stock,saleStartsAt\ntea,Tea,12,5,2031-01-01 10:00');
});

afterAll(async () => {
  await shop.close();
  await rm(folder, { recursive: true });
});

test("a command that is given no currency or zone takes the shop's", async () => {
  expect(await shop.cli(['products', 'import', file])).toMatchObject({ code: 0 });
  expect((await ok(shop.staff.get('/v1/admin/products'))).items).toMatchObject([
    { price: 1200, saleStartsAt: '2031-01-01T15:00:00.000Z' },
  ]);
});

test('a server refuses to start in another currency', async () => {
  expect(await shop.cli(['serve'], { CURRENCY: 'KRW' })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('CURRENCY: is KRW, but the amounts in this database are in USD'),
  });
});

describe('before the first start', () => {
  let fresh: Shop;
  beforeEach(async () => (fresh = await Shop.prepare({ EVENT_TRANSPORT: 'direct' })));
  afterEach(() => fresh.close());

  test('a command that stores no amount leaves the currency open', async () => {
    const inCents = join(folder, 'cents.csv');
    await writeFile(inCents, 'sku,name,price,stock\ntea,Tea,12.50,5');
    expect(await fresh.cli(['token', '--sub', 'kim'])).toMatchObject({ code: 0 });
    expect(await fresh.cli(['products', 'import', inCents])).toMatchObject({ code: 2 });
    expect(await fresh.cli(['products', 'import', inCents], { CURRENCY: 'USD' })).toMatchObject({ code: 0 });
  });

  test('imported products fix the default currency', async () => {
    expect(await fresh.cli(['products', 'import', file])).toMatchObject({ code: 0 });
    expect(await fresh.cli(['products', 'import', file], { CURRENCY: 'USD' })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('CURRENCY: is USD, but the amounts in this database are in KRW'),
    });
  });
});
