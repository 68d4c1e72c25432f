import { eventually, ok, Shop } from '../support/index.js';

let shop: Shop;
beforeAll(async () => {
  shop = await Shop.open();
});
afterAll(() => shop.close());

test('counts the units of an order and of its cancellation', async () => {
  const { id } = await shop.addProduct();
  const customer = shop.customer();
  const order = await ok(customer.post('/v1/orders', { items: [{ productId: id, quantity: 3 }] }));
  await ok(customer.post(`/v1/orders/${order.id}/cancel`, { items: [{ productId: id, quantity: 1 }] }));
  await eventually(async () =>
    expect(await ok(shop.staff.get(`/v1/admin/stats/products/${id}`))).toMatchObject({
      unitsOrdered: 3,
      unitsCancelled: 1,
    }),
  );
});
