import type { ReactNode } from 'react';
import { useList } from '../../api/queries';
import type { Schemas } from '../../api/types';
import { money } from '../../format';
import { words } from '../../language';
import { terms } from '../../terms';
import { Loaded } from '../../ui/loaded';
import { Card } from '../../ui/page';
import { Pager } from '../../ui/table';
import { Time } from '../../ui/values';

const t = words({
  title: ['Timeline', '진행 내역'],
  system: ['System', '시스템'],
  units: [(units: number) => (units === 1 ? '1 unit' : `${units} units`), (units) => `${units}개`],
});

const ACTORS = { customer: terms.customer, staff: terms.staff, system: t.system };

const STEPS = words<Record<string, string>>({
  placed: ['Placed', '주문 접수'],
  paid: ['Paid', '결제 완료'],
  payment_declined: ['Payment declined', '결제 거절'],
  payment_returned: ['Payment sent back', '결제 금액 반환'],
  cancelled: ['Cancelled', '취소'],
  expired: ['Expired unpaid', '미결제로 만료'],
  refunded: ['Refunded', '환불 완료'],
  refund_failed: ['Refund failed', '환불 실패'],
  shipped: ['Shipped', '발송'],
  delivered: ['Delivered', '배송 완료'],
  claim_requested: ['Claim requested', '반품·교환 접수'],
  claim_approved: ['Claim approved', '반품·교환 승인'],
  claim_pickup_booked: ['Pickup booked', '수거 예약'],
  claim_received: ['Goods received', '입고 완료'],
  claim_rejected: ['Claim rejected', '반품·교환 거절'],
  claim_withdrawn: ['Claim withdrawn', '반품·교환 철회'],
  claim_completed: ['Claim completed', '반품·교환 완료'],
  replacement_shipped: ['Replacement shipped', '교환 상품 발송'],
  replacement_delivered: ['Replacement delivered', '교환 상품 배송 완료'],
});

function noteOn({ detail: { items, amount, reason } }: Schemas['TimelineEntry']): string {
  const units = Array.isArray(items) && items.reduce((sum, { quantity }) => sum + quantity, 0);
  return [
    units && t.units(units),
    typeof amount === 'number' && money(amount),
    typeof reason === 'string' && reason,
  ]
    .filter(Boolean)
    .join(' · ');
}

export function OrderTimeline({ id, refetchInterval }: { id: string; refetchInterval: number }): ReactNode {
  const pages = useList('/v1/admin/orders/{id}/timeline', { path: { id } }, { refetchInterval });
  return (
    <Card title={t.title}>
      <Loaded query={pages.query}>
        {({ items }) => (
          <ol className="timeline">
            {items.map((step, index) => (
              <li key={index}>
                {STEPS[step.type] ?? step.type}
                <p className="muted prose">{noteOn(step)}</p>
                <small title={step.staffId}>
                  <Time at={step.at} /> · {ACTORS[step.actor]}
                </small>
              </li>
            ))}
          </ol>
        )}
      </Loaded>
      <Pager pages={pages} />
    </Card>
  );
}
