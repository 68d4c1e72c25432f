import type { ReactNode } from 'react';
import { api } from '../../api/client';
import type { Schemas } from '../../api/types';
import { words } from '../../language';
import { terms } from '../../terms';
import { Action } from '../../ui/action';
import { Checkbox, Field } from '../../ui/fields';
import { ParcelFields, parcelIn } from '../orders/parcel-fields';

const t = words({
  approve: ['Approve', '승인'],
  approveReturn: ['The refund follows once the goods are received.', '상품이 입고되면 환불됩니다.'],
  approveExchange: ['The replacement is taken from stock now.', '교환할 상품의 재고를 지금 확보합니다.'],
  reject: ['Reject', '거절'],
  rejecting: [
    'This ends the claim. The customer can read the reason.',
    '요청이 종료됩니다. 사유는 고객에게 표시됩니다.',
  ],
  book: ['Book pickup', '수거 예약'],
  date: ['Pickup date', '수거일'],
  receive: ['Receive', '입고 처리'],
  receiveReturn: [
    'This refunds the customer, and cannot be undone.',
    '고객에게 환불되며 되돌릴 수 없습니다.',
  ],
  restock: ['Put the units back on sale', '재고로 되돌려 다시 판매'],
  replace: ['Ship replacement', '교환 상품 발송'],
});

/** The server says which steps a claim can take next. */
export function ClaimSteps({
  claim: { id, type, nextSteps, pickup },
}: {
  claim: Schemas['Claim'];
}): ReactNode {
  const params = { path: { id } };
  return (
    <div className="row">
      {nextSteps.includes('reject') && (
        <Action
          label={t.reject}
          tone="danger"
          explanation={t.rejecting}
          run={(entries) =>
            api.POST('/v1/admin/claims/{id}/reject', { params, body: { reason: entries.text('reason') } })
          }
        >
          <Field name="reason" label={terms.reason} optional />
        </Action>
      )}
      {nextSteps.includes('approve') && (
        <Action
          label={t.approve}
          explanation={type === 'return' ? t.approveReturn : t.approveExchange}
          run={() => api.POST('/v1/admin/claims/{id}/approve', { params })}
        />
      )}
      {nextSteps.includes('book-pickup') && (
        <Action
          label={t.book}
          run={(entries) =>
            api.POST('/v1/admin/claims/{id}/book-pickup', {
              params,
              body: { ...parcelIn(entries), date: entries.text('date') },
            })
          }
        >
          <ParcelFields numberOptional />
          <Field
            name="date"
            label={t.date}
            type="date"
            optional
            defaultValue={pickup?.preferredDate ?? undefined}
          />
        </Action>
      )}
      {nextSteps.includes('receive') && (
        <Action
          label={t.receive}
          explanation={type === 'return' ? t.receiveReturn : undefined}
          run={(entries) =>
            api.POST('/v1/admin/claims/{id}/receive', {
              params,
              body: { restock: entries.checked('restock') },
            })
          }
        >
          <Checkbox name="restock" label={t.restock} />
        </Action>
      )}
      {nextSteps.includes('ship-replacement') && (
        <Action
          label={t.replace}
          run={(entries) =>
            api.POST('/v1/admin/claims/{id}/ship-replacement', { params, body: parcelIn(entries) })
          }
        >
          <ParcelFields />
        </Action>
      )}
    </div>
  );
}
