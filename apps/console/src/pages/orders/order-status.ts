import type { Schemas } from '../../api/types';
import { words } from '../../language';
import { statusBadge } from '../../ui/values';

export const ORDER_STATUSES = words<Record<Schemas['Order']['status'], string>>({
  pending_payment: ['Unpaid', '결제 대기'],
  paid: ['Paid', '결제 완료'],
  shipped: ['Shipped', '배송 중'],
  delivered: ['Delivered', '배송 완료'],
  cancelled: ['Cancelled', '취소'],
  expired: ['Expired', '만료'],
});

export const OrderStatus = statusBadge(ORDER_STATUSES, {
  pending_payment: 'warn',
  paid: 'info',
  shipped: 'good',
  delivered: 'good',
  cancelled: 'neutral',
  expired: 'neutral',
});
