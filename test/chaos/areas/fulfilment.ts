import type { OpenArea, Visit } from '../visit.js';

const TRACKING = { carrier: 'CJ Logistics', trackingNumber: '6301-2345' };

export const fulfilment: OpenArea = () => {
  const shipments: unknown[][] = [];
  const claims: unknown[][] = [];

  async function shipAndDeliver(visit: Visit) {
    const order = visit.order!;
    const { body: shipment } = await visit.staff('POST', `/v1/admin/orders/${order.id}/shipments`, TRACKING);
    for (const line of order.lines) line.shipped = line.quantity - line.cancelled;
    await visit.staff('POST', `/v1/admin/shipments/${shipment.id}/deliver`);
    order.status = 'delivered';
    order.steps.push('order.shipped', 'order.delivered');
    shipments.push([order.id, shipment.id, 1]);
  }

  /** For one unit of the first line, whose product never runs out. */
  async function claim(visit: Visit, type: 'return' | 'exchange', withdrawn: boolean) {
    const order = visit.order!;
    const line = order.lines[0]!;
    const items = [{ productId: line.productId, quantity: 1 }];
    const { id } = (
      await visit.customer('POST', `/v1/orders/${order.id}/claims`, { type, items, reason: 'Too small' })
    ).body;
    claims.push([order.id, id, type, withdrawn ? 'withdrawn' : 'completed']);

    await visit.staff('POST', `/v1/admin/claims/${id}/approve`);
    order.claimType = type;
    order.steps.push('claim.requested', 'claim.approved');
    if (withdrawn) {
      await visit.customer('POST', `/v1/claims/${id}/withdraw`);
      return void order.steps.push('claim.withdrawn');
    }
    await visit.staff('POST', `/v1/admin/claims/${id}/receive`, { restock: true });
    if (type === 'return') {
      line.returned += 1;
      order.refundWhatIsDue();
    } else {
      const { body } = await visit.staff('POST', `/v1/admin/claims/${id}/ship-replacement`, TRACKING);
      shipments.push([order.id, body.replacementShipmentId, 0]);
      order.steps.push('order.shipped');
    }
    order.steps.push('claim.received', 'claim.completed');
  }

  return {
    async act(visit) {
      const { order, random } = visit;
      if (order?.status !== 'paid' || !random.percent(5)) return;
      await shipAndDeliver(visit);
      if (random.percent(40)) await claim(visit, random.pick(['return', 'exchange']), random.percent(25));
    },

    comparisons: () => [
      {
        name: 'shipments',
        recorded: shipments,
        found: 'SELECT order_id, id, delivered_at IS NOT NULL FROM shipments',
      },
      { name: 'claims', recorded: claims, found: 'SELECT order_id, id, type, status FROM claims' },
    ],
  };
};
