import type { OpenArea, Visit } from '../visit.js';

/** An unpaid order may have expired first. */
export async function cancelAll(visit: Visit) {
  const order = visit.order!;
  const { refusal } = await visit.customer(
    'POST',
    `/v1/orders/${order.id}/cancel`,
    {},
    order.paid ? [] : ['invalid_state'],
  );
  if (refusal) return;
  order.status = 'cancelled';
  order.steps.push('order.cancelled');
  order.refundWhatIsDue();
}

async function cancelOneUnit(visit: Visit) {
  const order = visit.order!;
  const line = order.lines.find(({ quantity }) => quantity > 1);
  if (!line) return;
  await visit.customer('POST', `/v1/orders/${order.id}/cancel`, {
    items: [{ productId: line.productId, quantity: 1 }],
  });
  line.cancelled += 1;
  order.steps.push('order.cancelled');
  order.refundWhatIsDue();
}

export const cancelling: OpenArea = () => ({
  async act(visit) {
    const { order, random } = visit;
    if (!order || order.status === 'cancelled') return;
    if (order.paid && random.percent(10)) await cancelOneUnit(visit);
    if (random.percent(15)) await cancelAll(visit);
  },

  comparisons: (orders) => [
    {
      name: 'cancellations',
      recorded: orders.flatMap(({ id, steps }) =>
        steps.filter((step) => step === 'order.cancelled').map(() => [id]),
      ),
      found: "SELECT order_id FROM order_timeline WHERE type = 'cancelled'",
    },
  ],
});
