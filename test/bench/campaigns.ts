import { ok, type Shop } from '../support/index.js';
import { nextToken, post } from './load.js';

export function addCampaign({ staff }: Shop, quantity: number) {
  const discount = { type: 'percent', percent: 10 };
  return ok(staff.post('/v1/admin/coupon-campaigns', { name: 'First come', quantity, discount }));
}

export function askForCoupon({ id }: { id: string }) {
  return post(`/v1/coupon-campaigns/${id}/requests`, nextToken());
}
