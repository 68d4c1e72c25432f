import { randomUUID } from 'node:crypto';
import type { Shop } from '../shop.js';
import type { GatewayUnderTest } from './fake-gateway.js';

/** The built-in sandbox, seen through its own tables. */
export function sandboxOf(shop: () => Shop): GatewayUnderTest {
  return {
    settings: {},
    authorise: ({ paymentKey }, how) =>
      how ? `${how === 'declined' ? 'decline' : 'timeout'}-${randomUUID()}` : paymentKey!,
    async books(paymentKey) {
      const { database } = shop();
      const [charge] = await database.query('SELECT amount FROM sandbox_charges WHERE id = ?', [paymentKey]);
      const refunds = await database.query(
        'SELECT amount FROM sandbox_refunds WHERE charge_id = ? ORDER BY id',
        [paymentKey],
      );
      return { charged: charge?.amount ?? 0, refunds: refunds.map(({ amount }) => amount) };
    },
  };
}
