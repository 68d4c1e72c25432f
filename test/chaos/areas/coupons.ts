import { setTimeout as sleep } from 'node:timers/promises';
import { ok } from '../../support/index.js';
import type { OpenArea, Visit } from '../visit.js';

const QUANTITIES = [10, 100, 1000, 1_000_000];

export const coupons: OpenArea = async (shop) => {
  const campaigns = await Promise.all(
    QUANTITIES.map(async (quantity) => {
      const terms = { name: `First ${quantity}`, quantity, discount: { type: 'fixed', amount: 1000 } };
      const { id } = await ok(shop.staff.post('/v1/admin/coupon-campaigns', terms));
      return { id: id as string, quantity, askedBy: 0 };
    }),
  );
  const requests: { id: string; campaignId: string; visit: Visit; status: string }[] = [];

  return {
    async act(visit) {
      if (!visit.random.percent(10)) return;
      const campaign = visit.random.pick(campaigns);
      campaign.askedBy += 1;
      const asked = await visit.customer('POST', `/v1/coupon-campaigns/${campaign.id}/requests`, undefined, [
        'sold_out',
      ]);
      if (asked.refusal) return;

      // Whoever has no answer by then shops without.
      await sleep(500);
      const { id } = asked.body;
      const { body } = await visit.customer('GET', `/v1/coupon-requests/${id}`);
      requests.push({ id, campaignId: campaign.id, visit, status: body.status });
      visit.couponId = body.couponId;
    },

    async lookBack() {
      for (const request of requests.filter(({ status }) => status === 'pending')) {
        const customer = shop.customer(request.visit.customerId);
        request.status = (await ok(customer.get(`/v1/coupon-requests/${request.id}`))).status;
      }
      for (const { visit, status } of requests) if (status === 'issued') visit.notices.push('coupon_issued');
    },

    comparisons: () => [
      {
        name: 'coupon requests',
        recorded: requests.map(({ id, campaignId, visit, status }) => [
          id,
          campaignId,
          visit.customerId,
          status,
        ]),
        found: `SELECT r.id, r.campaign_id, r.customer_id, IF(r.ticket <= c.quantity, 'issued', 'sold_out')
                FROM coupon_requests r JOIN coupon_campaigns c ON c.id = r.campaign_id`,
      },
      {
        name: 'coupons',
        recorded: requests
          .filter(({ status }) => status === 'issued')
          .map(({ visit: { customerId, order } }) => [
            customerId,
            order?.couponId && !order.ended ? order.id : null,
          ]),
        found: 'SELECT customer_id, order_id FROM coupons',
      },
      {
        name: 'campaigns',
        recorded: campaigns.map(({ id, quantity, askedBy }) => [id, Math.min(quantity, askedBy)]),
        found: 'SELECT id, (SELECT COUNT(*) FROM coupons WHERE campaign_id = c.id) FROM coupon_campaigns c',
      },
    ],
  };
};
