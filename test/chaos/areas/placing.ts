import { ok } from '../../support/index.js';
import { OrderRecord, sum } from '../order-record.js';
import type { OpenArea, Visit } from '../visit.js';

const PLENTY = 100_000_000;

export const placing: OpenArea = async (shop) => {
  const hot = await shop.addProduct({ price: 39_900, stock: PLENTY });
  const scarce = await shop.addProduct({ price: 129_000, stock: 50 });
  const others = await Promise.all(
    [7001, 15_500, 23_003].map((price) => shop.addProduct({ price, stock: PLENTY })),
  );
  const unsure: Visit[] = [];

  return {
    async act(visit) {
      const { random, couponId } = visit;
      const items = [{ productId: hot.id, quantity: 1 + random.below(3) }];
      if (random.percent(20)) items.push({ productId: random.pick([scarce, ...others]).id, quantity: 1 });

      const { body, refusal, repeated } = await visit.customer('POST', '/v1/orders', { items, couponId }, [
        'out_of_stock',
      ]);
      if (!refusal) visit.order = new OrderRecord(body);
      else if (repeated) unsure.push(visit);
    },

    // A refusal does not use up its key, so a copy that was stuck in a frozen instance may find stock later.
    async lookBack() {
      for (const visit of unsure) {
        const { items } = await ok(shop.customer(visit.customerId).get('/v1/orders'));
        if (items.length > 0) visit.order = new OrderRecord(items[0]);
      }
    },

    comparisons(orders) {
      const kept = (productId: string) =>
        sum(
          orders.flatMap((order) =>
            order.lines.map((line) => (line.productId === productId ? order.keptOf(line) : 0)),
          ),
        );
      return [
        {
          name: 'orders',
          recorded: orders.map(({ id, customerId, status, total }) => [id, customerId, status, total]),
          found: 'SELECT id, customer_id, status, total FROM orders',
        },
        {
          name: 'order lines',
          recorded: orders.flatMap(({ id, lines, ended }) =>
            lines.map(({ productId, quantity, cancelled, shipped, returned }) => [
              id,
              productId,
              quantity,
              ended ? quantity : cancelled,
              shipped,
              returned,
            ]),
          ),
          found:
            'SELECT order_id, product_id, quantity, cancelled_quantity, shipped_quantity, returned_quantity FROM order_lines',
        },
        {
          name: 'stock',
          recorded: [hot, scarce, ...others].map(({ id, stock }) => [id, stock - kept(id)]),
          found: 'SELECT id, stock FROM products',
        },
      ];
    },
  };
};
