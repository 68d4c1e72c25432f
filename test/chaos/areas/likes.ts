import type { OpenArea } from '../visit.js';

export const likes: OpenArea = () => {
  const recorded: unknown[][] = [];
  return {
    async act(visit) {
      const { order, random, customerId } = visit;
      if (!order || !random.percent(10)) return;
      const { productId } = random.pick(order.lines);
      const { repeated } = await visit.customer('PUT', `/v1/products/${productId}/like`);
      // A stray copy of the like could arrive after the unlike, and the later of the two wins.
      if (random.percent(30) && !repeated) await visit.customer('DELETE', `/v1/products/${productId}/like`);
      else recorded.push([customerId, productId]);
    },

    comparisons: () => [
      {
        name: 'likes',
        recorded,
        found: 'SELECT customer_id, product_id FROM product_likes WHERE like_id IS NOT NULL',
      },
    ],
  };
};
