import type { OrderRecord } from '../order-record.js';
import type { OpenArea } from '../visit.js';

/** By event type, with the type of the claim where that matters. Other events make no notice. */
const NOTICES: Record<string, string> = {
  'order.paid': 'order_paid',
  'order.cancelled': 'order_cancelled',
  'refund.succeeded': 'order_refunded',
  'order.shipped': 'order_shipped',
  'order.delivered': 'order_delivered',
  'claim.requested return': 'return_requested',
  'claim.received return': 'return_received',
  'claim.completed return': 'return_completed',
  'claim.withdrawn exchange': 'exchange_withdrawn',
};

function noticesOf({ events, claimType }: OrderRecord) {
  return [
    'chat_room_opened',
    ...events.flatMap((type) => NOTICES[type] ?? NOTICES[`${type} ${claimType}`] ?? []),
  ];
}

export const notices: OpenArea = () => ({
  comparisons: (_, visits) => [
    {
      name: 'notices',
      recorded: visits.flatMap(({ customerId, order, notices: others }) =>
        [...others, ...(order ? noticesOf(order) : [])].map((type) => [customerId, type]),
      ),
      found: 'SELECT customer_id, type FROM notices',
    },
  ],
});
