import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { request, type IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import iconv from 'iconv-lite';
import mysql from 'mysql2/promise';
import { eventually, ok, Shop } from '../support/index.js';
import { STYLES, workbook } from '../support/workbook.js';

const HEADER = 'sku,name,price,stock';
const PRODUCTS = '/v1/admin/products/import';

let shop: Shop;
let folder: string;

beforeAll(async () => {
  shop = await Shop.open({ EVENT_TRANSPORT: 'direct', API_POOL_SIZE: 3 });
  folder = await mkdtemp(join(tmpdir(), 'openrun-files-'));
});

afterAll(async () => {
  await shop.close();
  await rm(folder, { recursive: true });
});

const importProducts = (file, query = '') =>
  shop.staff.post(`${PRODUCTS}?${query}`, file, { headers: { 'content-type': 'text/csv' } });
const importTracking = (file: string, query = '') =>
  shop.staff.post(`/v1/admin/shipments/import?${query}`, file);
const find = async (sku: string) =>
  (await ok(shop.staff.get(`/v1/admin/products?q=${sku}`))).items.find((item: any) => item.sku === sku);
const rowsOf = (csv: string) => parse<Record<string, string>>(csv, { bom: true, columns: true });
const faultsOf = ({ body }: { body: any }) => body.errors.map(({ line, field }: any) => `${line} ${field}`);

function order({ id }: { id: string }, quantity = 1, more = {}, customer = shop.customer()) {
  return ok(customer.post('/v1/orders', { items: [{ productId: id, quantity }], ...more }));
}

async function paidOrder(product: { id: string }, more = {}) {
  const customer = shop.customer();
  const { id } = await order(product, 2, more, customer);
  return ok(customer.post(`/v1/orders/${id}/payment`, { paymentKey: randomUUID() }));
}

/** The export's header and this product's row, with the stock replaced if one is given. */
async function exported(sku: string, stock?: number) {
  const row = rowsOf(await ok(shop.staff.get('/v1/admin/products/export'))).find((each) => each.sku === sku)!;
  return `${Object.keys(row).join()}\n${Object.values({ ...row, stock: stock ?? row.stock }).join()}`;
}

async function saved(name: string, content) {
  await writeFile(join(folder, name), content);
  return join(folder, name);
}

describe('importing products', () => {
  test('adds by sku, then changes only the columns that a file has', async () => {
    const file = `${HEADER},maxPerCustomer,saleStartsAt,memo\n007,운동화,"₩12,000",5,2,2031-03-01 10:00,x\n`;
    expect(await ok(importProducts(file, 'dryRun=true'))).toMatchObject({ dryRun: true, created: 1 });
    expect(await find('007')).toBeUndefined();

    expect(await ok(importProducts(file))).toMatchObject({ rows: 1, created: 1, ignoredColumns: ['memo'] });
    expect(await ok(importProducts(file))).toMatchObject({ created: 0, updated: 0, unchanged: 1 });
    expect(await ok(importProducts('sku,price,maxPerCustomer\n007,9000,'))).toMatchObject({ updated: 1 });
    expect(await find('007')).toMatchObject({
      name: '운동화',
      price: 9000,
      stock: 5,
      maxPerCustomer: null,
      saleStartsAt: '2031-03-01T01:00:00.000Z',
    });
  });

  test('reads a workbook', async () => {
    const sku = { xml: `s="${STYLES.fiveDigits}"><v>42</v>` };
    await ok(
      importProducts(
        workbook({
          상품: [
            ['상품코드', '상품명', '판매가(원)', '재고'],
            [sku, '모자', 5000, 3],
          ],
        }),
      ),
    );
    expect(await find('00042')).toMatchObject({ name: '모자', price: 5000, stock: 3 });
  });

  test('reports every bad row, and changes nothing', async () => {
    await shop.addProduct({ sku: 'dated', saleStartsAt: '2031-01-01T00:00:00Z' });
    const answer = await importProducts(
      `${HEADER},saleEndsAt\ngood,A,1,1,\nbad,,free,1,\n\ngood,B,1,1,\ndated,C,1,1,2030-01-01\n${'x'.repeat(65)},D,1,-1,`,
    );
    expect(answer).toMatchObject({ status: 422, body: { code: 'invalid_rows', errorCount: 6 } });
    expect(faultsOf(answer)).toEqual(['3 name', '3 price', '5 sku', '6 saleEndsAt', '7 sku', '7 stock']);
    expect(await find('good')).toBeUndefined();
    expect(faultsOf(await importProducts('sku,name,stock\nnew,A,1'))).toEqual(['1 price']);
  });

  test('does not undo sales unless told to', async () => {
    await ok(importProducts(`${HEADER}\nsold,A,100,8`));
    await ok(importProducts(`${HEADER}\nsold,A,100,10`));
    const product = await find('sold');
    await order(product, 3);

    const report = await ok(importProducts(`${HEADER}\nsold,A,200,10`));
    expect(report).toMatchObject({ updated: 1, stockKept: 1, warnings: [{ line: 2, field: 'stock' }] });
    expect(await find('sold')).toMatchObject({ price: 200, stock: 7 });

    await ok(importProducts(`${HEADER}\nsold,A,200,10`, 'overwriteStock=true'));
    const ledger = await ok(shop.staff.get(`/v1/admin/products/${product.id}/stock-movements`));
    expect(ledger.items.map(({ kind, delta }: any) => `${kind} ${delta}`)).toEqual([
      'import 3',
      'order -3',
      'import 2',
      'import 8',
    ]);
  });

  test("takes the sales since an export off that file's figure, once", async () => {
    const product = await shop.addProduct({
      sku: 'trip',
      name: '=1+1',
      stock: 12,
      saleEndsAt: '2031-01-01T00:00:00.5Z',
    });
    await order(product, 2);
    const [untouched, restocked, lowered] = [
      await exported('trip'),
      await exported('trip', 50),
      await exported('trip', 1),
    ];
    await order(product, 3);

    expect(await ok(importProducts(untouched))).toMatchObject({ unchanged: 1, warningCount: 0 });
    const path = await saved('trip.csv', restocked);
    await Promise.all([ok(importProducts(restocked)), shop.cli(['products', 'import', path])]);
    expect(await shop.stockOf(product)).toBe(47);
    expect((await ok(importProducts(lowered))).warnings[0].message).toContain('sold 2 more');
    expect(await shop.stockOf(product)).toBe(0);
  });

  test("keeps a later file's count when an export's stock cell is unedited", async () => {
    const product = await shop.addProduct({ sku: 'counted', price: 7777, stock: 100 });
    const repriced = (await exported('counted')).replace(',7777,', ',8888,');
    await ok(importProducts('sku,stock\ncounted,20', 'overwriteStock=true'));
    await order(product, 3);
    await ok(importProducts(repriced));
    expect(await find('counted')).toMatchObject({ price: 8888, stock: 17 });

    const restocked = await exported('counted', 30);
    for (const _ of [1, 2]) await ok(importProducts(restocked));
    expect(await shop.stockOf(product)).toBe(30);
  });

  test("distrusts a stockVersion that is not the product's own", async () => {
    const product = await shop.addProduct({ sku: 'foreign', stock: 10 });
    await order(product, 3);
    expect(await ok(importProducts('sku,stock,stockVersion\nforeign,10,999999999'))).toMatchObject({
      stockKept: 1,
    });
  });

  test('notices an exported sku whose zeros Excel dropped', async () => {
    await shop.addProduct({ sku: '00815' });
    const answer = await importProducts((await exported('00815')).replace('00815', '815'));
    expect(answer.body.errors[0].message).toContain('"00815"');
  });

  test('refuses an exported row whose sku was altered, but takes a copy beside its original', async () => {
    await shop.addProduct({ sku: '3-14' });
    const file = await exported('3-14');
    const altered = file.replace('3-14', '14-Mar');
    expect((await importProducts(altered)).body.errors).toMatchObject([
      { line: 2, field: 'sku', message: expect.stringContaining('"3-14"') },
    ]);
    expect(await ok(importProducts(`${file}\n${altered.split('\n')[1]}`))).toMatchObject({ created: 1 });
  });

  test('lets a selling product sell while it waits for others, and counts those sales', async () => {
    const [hot, unsold, slow] = [await shop.addProduct(), await shop.addProduct(), await shop.addProduct()];
    await order(hot);
    const [header, hotRow] = (await exported(hot.sku, 500)).split('\n');
    const file = [
      header,
      hotRow,
      `${unsold.sku},A,1,200,,,,,`,
      `${slow.sku},A,1,100,,,,,`,
      'fresh,A,1,1,,,,,',
    ].join('\n');

    const blocker = await mysql.createConnection(shop.database.url);
    await blocker.query('BEGIN');
    await blocker.query('SELECT 1 FROM products WHERE id = ? FOR UPDATE', [slow.id]);
    const importing = ok(importProducts(file));
    try {
      await eventually(async () => {
        const waiting = await shop.database.query(
          `SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()
           AND info LIKE '%${slow.id}%FOR UPDATE%'`,
        );
        expect(waiting).toHaveLength(1);
      });
      await order(hot, 4);
      expect(await find('fresh')).toBeUndefined();
    } finally {
      await blocker.end();
    }
    expect(await importing).toMatchObject({ created: 1, updated: 3 });
    expect([await shop.stockOf(hot), await shop.stockOf(unsold)]).toEqual([496, 200]);
  });

  test('undoes earlier batches when a later one fails', async () => {
    const rows = Array.from({ length: 2100 }, (_, n) => `batch-${n},A,${n === 2099 ? 31337 : 1},1`);
    await shop.database.query('ALTER TABLE products ADD CONSTRAINT fails CHECK (price <> 31337)');
    expect((await importProducts([HEADER, ...rows].join('\n'))).status).toBe(500);
    expect(await find('batch-0')).toBeUndefined();
    await shop.database.query('ALTER TABLE products DROP CONSTRAINT fails');
    expect(await ok(importProducts([HEADER, ...rows].join('\n')))).toMatchObject({ created: 2100 });
    expect(await ok(importProducts(await ok(shop.staff.get('/v1/admin/products/export'))))).toMatchObject({
      created: 0,
      updated: 0,
      warningCount: 0,
    });
  });

  test.each([
    ['a stranger', () => shop.anonymous, 1000, 401],
    ['a customer', () => shop.customer(), 1000, 403],
    ['a file past the limit', () => shop.staff, 33 * 2 ** 20, 413],
  ])('refuses %s before the body is sent', async (_, client, length, status) => {
    const headers = { authorization: `Bearer ${client().token}`, 'content-length': length };
    const upload = request(shop.url + PRODUCTS, { method: 'POST', headers });
    upload.on('error', () => undefined).flushHeaders();
    expect((await once(upload, 'response'))[0].statusCode).toBe(status);
    upload.destroy();
  });

  test('says what is wrong with a form, an empty body or a misspelt option', async () => {
    const form = { headers: { 'content-type': 'multipart/form-data; boundary=x' } };
    expect((await shop.staff.post(PRODUCTS, '--x--', form)).body.detail).toContain('--data-binary');
    expect((await shop.staff.post(PRODUCTS)).body.detail).toBe('The file is empty.');
    expect((await importProducts(`${HEADER}\nx,A,1,1`, 'dry_run=true')).status).toBe(400);
    const bytes = { headers: { 'content-type': 'application/octet-stream' } };
    expect((await shop.staff.post('/v1/admin/products', '{}', bytes)).status).toBe(415);
  });

  test('works from the command line', async () => {
    const path = await saved('korean.csv', iconv.encode(`${HEADER}\r\ncli,똠양꿍,100,1\r\n`, 'cp949'));
    const refused = await shop.cli(['products', 'import', path]);
    expect(refused).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('--encoding cp949'),
    });

    const { code, stdout } = await shop.cli(['products', 'import', path, '--encoding', 'cp949', '--json']);
    expect({ code, ...JSON.parse(stdout) }).toMatchObject({ code: 0, created: 1 });
    expect(await find('cli')).toMatchObject({ name: '똠양꿍' });
    expect(await shop.cli(['products', 'import', 'absent.csv'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('absent.csv'),
    });
  });
});

describe('importing tracking numbers', () => {
  const shipmentsOf = async ({ id }: { id: string }) =>
    (await ok(shop.staff.get(`/v1/admin/orders/${id}/shipments`))).items;

  test('ships each order once, however often the file is sent', async () => {
    const product = await shop.addProduct();
    const [first, second] = [await paidOrder(product), await paidOrder(product)];
    const file = `주문번호;택배사;송장번호\n${second.id};CJ;0012-34\n${first.id};;99\n${second.id};CJ;0012-34`;
    expect(await ok(importTracking(file, 'carrier=Post&dryRun=true'))).toMatchObject({ shipped: 2 });
    expect(await shipmentsOf(first)).toEqual([]);

    const reports = await Promise.all([1, 2].map(() => ok(importTracking(file, 'carrier=Post'))));
    expect(reports[0].shipped + reports[1].shipped).toBe(2);
    expect(await shipmentsOf(first)).toMatchObject([
      { carrier: 'Post', trackingNumber: '99', items: [{ quantity: 2 }] },
    ]);
    expect(await shipmentsOf(second)).toMatchObject([{ carrier: 'CJ', trackingNumber: '0012-34' }]);
  });

  test('ships nothing if a row is bad, and names each', async () => {
    const product = await shop.addProduct();
    const [good, unpaid] = [await paidOrder(product), await order(product)];
    const rows = [
      `${good.id},CJ,1`,
      `${unpaid.id},CJ,2`,
      'unknown,CJ,3',
      `${good.id},CJ,4`,
      `${good.id},CJ,6.12346E+11`,
    ];
    const answer = await importTracking(['orderId,carrier,trackingNumber', ...rows].join('\n'));
    expect(faultsOf(answer)).toEqual(['3 orderId', '4 orderId', '5 trackingNumber', '6 trackingNumber']);
    expect(await shipmentsOf(good)).toEqual([]);

    const path = await saved('tracking.csv', `Order ID,Tracking number\n${good.id},1`);
    expect(await shop.cli(['shipments', 'import', path, '--carrier', 'CJ'])).toMatchObject({
      code: 0,
      stdout: '1 row: 1 shipped, 0 already shipped.\n',
    });
  });
});

test('imports leave the books balanced', async () => {
  await shop.idle();
  expect((await ok(shop.staff.get('/v1/admin/audit'))).violations).toEqual([]);
});

describe('exporting orders', () => {
  test("follows the list's filters, and keeps customers' text from running", async () => {
    const product = await shop.addProduct({ sku: 'exported', name: '운동화' });
    const paid = await paidOrder(product, { shippingAddress: { name: '=SUM(A1)', line1: 'a, "b"\nc' } });
    const unpaid = await order(product);
    const download = async (query: string) =>
      rowsOf(await ok(shop.staff.get(`/v1/admin/orders/export?productId=${product.id}&${query}`)));

    expect((await download('')).map(({ orderId }) => orderId)).toEqual([unpaid.id, paid.id]);
    expect(await download('status=paid')).toMatchObject([
      {
        createdAt: new Date(paid.createdAt).toLocaleString('sv', { timeZone: 'Asia/Seoul' }),
        items: '운동화 × 2',
        total: '20000',
        recipient: "'=SUM(A1)",
        addressLine1: 'a, "b"\nc',
      },
    ]);
    expect(await download('status=paid&rows=items')).toMatchObject([{ sku: 'exported', quantity: '2' }]);

    const path = join(folder, 'orders.csv');
    await shop.cli(['orders', 'export', path, '--product-id', product.id, '--status', 'paid']);
    expect(rowsOf(await readFile(path, 'utf8'))).toEqual(await download('status=paid'));
  });

  describe('of more than the network buffers', () => {
    const COUNT = 3000;
    const start = async () => {
      const headers = { authorization: `Bearer ${shop.staff.token}` };
      const download = request(`${shop.url}/v1/admin/orders/export?customerId=bulk`, { headers }).end();
      return (await once(download, 'response'))[0] as IncomingMessage;
    };

    beforeAll(async () => {
      const ids = Array.from({ length: COUNT }, (_, n) => `0-${String(n).padStart(5, '0')}`);
      await shop.database.query(
        `INSERT INTO orders (id, customer_id, status, currency, subtotal, discount, shipping_fee, total, paid_amount, refund_amount, created_at, shipping_address)
         VALUES ${ids.map((id) => `('${id}', 'bulk', 'expired', 'USD', 1250, 0, 0, 1250, 0, 0, NOW(), JSON_OBJECT('name', REPEAT('x', 6000)))`).join()}`,
      );
      await shop.database.query(
        `INSERT INTO order_lines (order_id, position, product_id, customer_id, name, unit_price, quantity, discount, cancelled_quantity, shipped_quantity, delivered_quantity, returned_quantity)
         SELECT id, 0, 'p', 'bulk', 'A', 1250, 1, 0, 1, 0, 0, 0 FROM orders WHERE customer_id = 'bulk'`,
      );
    });

    test('reads as it goes, and holds no connection for stalled readers', async () => {
      const stalled = await Promise.all([start(), start(), start()]);
      await order(await shop.addProduct());
      await shop.database.query("UPDATE orders SET status = 'cancelled' WHERE id = '0-00000'");
      for (const download of stalled.slice(1)) download.destroy();

      const rows = rowsOf(await text(stalled[0]));
      expect(new Set(rows.map(({ orderId }) => orderId)).size).toBe(COUNT);
      expect(rows.at(-1)).toMatchObject({ orderId: '0-00000', status: 'cancelled', total: '12.5' });
    });

    test('never passes a broken export for a whole one', async () => {
      await shop.database.query("UPDATE orders SET shipping_address = '{' WHERE id = '0-00001'");
      await expect(text(await start())).rejects.toThrow('aborted');

      const path = await saved('earlier.csv', 'earlier');
      expect(await shop.cli(['orders', 'export', path, '--customer-id', 'bulk'])).toMatchObject({ code: 1 });
      expect(await readFile(path, 'utf8')).toBe('earlier');
      expect((await readdir(folder)).filter((name) => name.endsWith('.partial'))).toEqual([]);

      await shop.database.query("UPDATE orders SET shipping_address = '{' WHERE id = '0-02999'");
      const answer = await shop.staff.get('/v1/admin/orders/export?customerId=bulk');
      expect(answer).toMatchObject({ status: 500, body: { code: 'internal_error' } });
    });
  });
});
