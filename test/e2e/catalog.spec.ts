import { eventually, ok, Shop } from '../support/index.js';

let shop: Shop;
beforeAll(async () => void (shop = await Shop.open()));
afterAll(() => shop.close());

describe('products', () => {
  it('shows a new product to anyone, and an edit at once', async () => {
    const product = await shop.addProduct({ name: 'Wool cap', price: 19_000, stock: 3 });
    const path = `/v1/products/${product.id}`;
    expect(await ok(shop.anonymous.get(path))).toMatchObject({
      name: 'Wool cap',
      price: 19_000,
      stock: 3,
      onSale: true,
    });

    await ok(shop.staff.patch(`/v1/admin/products/${product.id}`, { price: 17_000 }));
    await eventually(async () =>
      expect(await ok(shop.anonymous.get(path))).toMatchObject({ name: 'Wool cap', price: 17_000 }),
    );
  });

  it('refuses a second product with one sku, even when both arrive together', async () => {
    const fields = { sku: '007', name: 'Agent', price: 1, stock: 1 };
    const answers = await Promise.all([1, 2, 3].map(() => shop.staff.post('/v1/admin/products', fields)));
    expect(answers.map(({ body }) => body.code ?? 'created').sort((a, b) => a.localeCompare(b))).toEqual([
      'created',
      'sku_taken',
      'sku_taken',
    ]);
  });

  it('hides an archived product from customers, but not from staff', async () => {
    const { id } = await shop.addProduct({ name: 'Retired lamp' });
    await ok(shop.staff.patch(`/v1/admin/products/${id}`, { archived: true }));

    expect((await shop.anonymous.get(`/v1/products/${id}`)).status).toBe(404);
    expect((await ok(shop.anonymous.get('/v1/products?q=retired'))).items).toEqual([]);
    expect((await ok(shop.staff.get('/v1/admin/products?archived=true'))).items).toMatchObject([{ id }]);
  });

  it('finds words in any order and letter case, and takes wildcards as text', async () => {
    for (const name of ['Linen Shirt 100%', 'Linen trousers', '린넨 셔츠']) await shop.addProduct({ name });
    const search = async (q) =>
      (await ok(shop.anonymous.get(`/v1/products?q=${encodeURIComponent(q)}`))).items.map(({ name }) => name);

    expect(await search('shirt LINEN')).toEqual(['Linen Shirt 100%']);
    expect(await search('%')).toEqual(['Linen Shirt 100%']);
    expect(await search('셔츠')).toEqual(['린넨 셔츠']);
    expect(await search("' OR :q ? --")).toEqual([]);
  });

  it('finds old products among thousands, by a rare word or a common one, and follows every change of name', async () => {
    const large = await Shop.open();
    try {
      const names = ['Café\nCrème', '남성러닝화', 'Old hat', 'Old cap', 'スシ'];
      const rows = Array.from({ length: 5100 }, (_, n) => [
        `00${10_000 + n}`,
        `S${n}`,
        names[n] ?? `Sock ${n}`,
      ]);
      await large.database.query(
        'INSERT INTO products (id, sku, name, price, stock, archived, created_at, named_at) VALUES ?',
        [rows.map((row) => [...row, 100, 0, false, new Date(0), new Date(0)])],
      );
      const search = async (q) =>
        (await ok(large.staff.get(`/v1/admin/products?limit=2&q=${encodeURIComponent(q)}`))).items.map(
          ({ sku }) => sku,
        );

      expect(await search('CREME cafe')).toEqual(['S0']);
      expect(await search('러닝')).toEqual(['S1']);
      expect(await search('すし')).toEqual(['S4']);
      expect(await search('old')).toEqual(['S3', 'S2']);
      expect(await search('ock 5050')).toEqual(['S5050']);
      expect(await search('sock')).toEqual(['S5099', 'S5098']);
      expect(await search('S77')).toEqual(['S77']);
      expect(await search('hat sock')).toEqual([]);

      await ok(large.staff.patch('/v1/admin/products/0010002', { name: 'Fresh hat' }));
      const headers = { 'content-type': 'application/octet-stream' };
      await ok(large.staff.post('/v1/admin/products/import', 'sku,name\nS3,Fresh cap\n', { headers }));
      expect(await search('old')).toEqual([]);
      expect(await search('fresh')).toEqual(['S3', 'S2']);
      await large.addProduct({ sku: 'NEW', name: 'Fresh scarf' });
      expect(await search('fresh')).toEqual(['NEW', 'S3']);
    } finally {
      await large.close();
    }
  });

  it('pages through a list without a gap or a repeat', async () => {
    const ids = [];
    for (let count = 0; count < 5; count += 1) ids.unshift((await shop.addProduct({ name: 'Paged' })).id);

    const first = await ok(shop.anonymous.get('/v1/products?q=paged&limit=3'));
    const second = await ok(shop.anonymous.get(`/v1/products?q=paged&limit=3&cursor=${first.nextCursor}`));
    expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(ids);
    expect(second.nextCursor).toBeNull();
  });

  it.each(['limit=101', 'limit=0', 'cursor=nonsense'])('refuses %s', async (query) => {
    const { status, body } = await shop.anonymous.get(`/v1/products?${query}`);
    expect([status, body.errors[0].field]).toEqual([400, query.split('=')[0]]);
  });

  it('refuses a sale that ends before it starts', async () => {
    const { id } = await shop.addProduct({ saleStartsAt: '2031-01-01T09:00:00+09:00' });
    const { body } = await shop.staff.patch(`/v1/admin/products/${id}`, {
      saleEndsAt: '2031-01-01T00:00:00Z',
    });
    expect(body.errors).toEqual([{ field: 'saleEndsAt', message: 'must be after saleStartsAt' }]);
  });
});

describe('stock', () => {
  it('applies a repeated adjustment once, and records it in the ledger', async () => {
    const product = await shop.addProduct({ stock: 5 });
    const adjust = () =>
      ok(
        shop.staff.post(
          `/v1/admin/products/${product.id}/stock-adjustments`,
          { delta: 7, reason: 'Recount' },
          { key: 'recount' },
        ),
      );
    await Promise.all([adjust(), adjust(), adjust()]);

    expect(await shop.stockOf(product)).toBe(12);
    expect(
      (await ok(shop.staff.get(`/v1/admin/products/${product.id}/stock-movements`))).items,
    ).toMatchObject([
      { delta: 7, kind: 'adjustment', note: 'Recount', reference: 'staff' },
      { delta: 5, kind: 'initial' },
    ]);
  });

  it('cannot go below zero, nor be overwritten', async () => {
    const product = await shop.addProduct({ stock: 5 });
    const path = `/v1/admin/products/${product.id}`;

    expect(
      (await shop.staff.post(`${path}/stock-adjustments`, { delta: -6, reason: 'Broken' })).body.code,
    ).toBe('out_of_stock');
    expect((await shop.staff.patch(path, { stock: 50 })).body.detail).toContain('stock-adjustments');
    expect(await shop.stockOf(product)).toBe(5);
  });
});
