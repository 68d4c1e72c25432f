import { setTimeout as sleep } from 'node:timers/promises';
import type { OpenArea, Visit } from '../visit.js';
import { cancelAll } from './cancelling.js';

const REFUSALS = ['payment_declined', 'payment_in_progress', 'payment_refunded', 'invalid_state'];

/** Asks again until the outcome is known. The sandbox reads the start of the key. */
async function pay(visit: Visit, card: 'good' | 'decline' | 'timeout') {
  const order = visit.order!;
  const paymentKey = `${card}-${order.id}`;
  for (;;) {
    const { status, refusal } = await visit.customer(
      'POST',
      `/v1/orders/${order.id}/payment`,
      { paymentKey },
      REFUSALS,
    );
    if (status === 202 || refusal === 'payment_in_progress') {
      await sleep(400);
      continue;
    }
    if (!refusal || refusal === 'payment_refunded') order.chargedKey = paymentKey;
    if (!refusal) {
      order.paid = true;
      if (order.status !== 'cancelled') order.status = 'paid';
    }
    return order.refundWhatIsDue();
  }
}

export const paying: OpenArea = () => ({
  async act(visit) {
    const { order, random } = visit;
    if (!order || random.percent(25)) return;
    if (random.percent(5)) await pay(visit, 'decline');
    const paid = pay(visit, random.percent(5) ? 'timeout' : 'good');
    await Promise.all([paid, random.percent(3) && sleep(random.below(60)).then(() => cancelAll(visit))]);
  },

  comparisons(orders) {
    const refunds = orders.flatMap(({ id, refunds: amounts }) => amounts.map((amount) => [id, amount]));
    return [
      {
        name: 'paid orders',
        recorded: orders.filter(({ paid }) => paid).map(({ id, total }) => [id, total]),
        found: 'SELECT id, paid_amount FROM orders WHERE paid_at IS NOT NULL',
      },
      {
        name: "the gateway's charges",
        recorded: orders.flatMap(({ id, chargedKey, total }) =>
          chargedKey ? [[id, chargedKey, total]] : [],
        ),
        found: 'SELECT order_id, id, amount FROM sandbox_charges WHERE amount > 0',
      },
      {
        name: 'refunds',
        recorded: refunds.map((refund) => [...refund, 'succeeded']),
        found: 'SELECT order_id, amount, status FROM refunds',
      },
      {
        name: "the gateway's refunds",
        recorded: refunds,
        found:
          'SELECT c.order_id, r.amount FROM sandbox_refunds r JOIN sandbox_charges c ON c.id = r.charge_id',
      },
    ];
  },
});
