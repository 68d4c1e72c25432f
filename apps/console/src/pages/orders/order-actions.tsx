import { Truck } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import type { Schemas } from '../../api/types';
import { words } from '../../language';
import { terms } from '../../terms';
import { Action } from '../../ui/action';
import type { Entries } from '../../ui/entries';
import { Field } from '../../ui/fields';
import { ParcelFields, parcelIn } from './parcel-fields';

type Order = Schemas['Order'];

interface Units {
  productId: string;
  quantity: number;
}

const t = words({
  cancel: ['Cancel order', '주문 취소'],
  confirmCancel: ['Cancel these units', '선택한 수량 취소'],
  cancelling: [
    'The units go back on sale, and what was paid for them is refunded. This cannot be undone.',
    '취소한 수량은 재고로 돌아가고 결제 금액은 환불됩니다. 되돌릴 수 없습니다.',
  ],
  cancelled: ['Units cancelled', '취소했습니다'],
  ship: ['Ship', '발송'],
  shipTitle: ['Ship order', '주문 발송'],
  shipped: ['Order shipped', '발송 처리했습니다'],
});

export function OrderActions({ order }: { order: Order }): ReactNode {
  const path = { id: order.id };
  const left = order.items
    .map((line) => ({ ...line, quantity: line.quantity - line.cancelledQuantity - line.shippedQuantity }))
    .filter(({ quantity }) => quantity > 0);
  if (left.length === 0 || order.status === 'cancelled' || order.status === 'expired') return null;

  const unitsIn = (entries: Entries): Units[] =>
    left
      .map(({ productId }) => ({ productId, quantity: entries.number(productId)! }))
      .filter(({ quantity }) => quantity > 0);
  const unitFields = (
    <fieldset>
      <legend>{terms.quantity}</legend>
      {left.map(({ productId, name, quantity }) => (
        <label key={productId} className="units">
          {name}
          <input name={productId} type="number" required min={0} max={quantity} defaultValue={quantity} />
        </label>
      ))}
    </fieldset>
  );

  return (
    <>
      <Action
        label={t.cancel}
        tone="danger"
        confirm={t.confirmCancel}
        explanation={t.cancelling}
        done={t.cancelled}
        run={(entries, header) =>
          api.POST('/v1/admin/orders/{id}/cancel', {
            params: { path, header },
            body: { items: unitsIn(entries), reason: entries.text('reason') },
          })
        }
      >
        <Field name="reason" label={terms.reason} optional />
        {unitFields}
      </Action>
      {order.paidAt && (
        <Action
          label={t.ship}
          title={t.shipTitle}
          icon={Truck}
          tone="primary"
          done={t.shipped}
          run={(entries, header) =>
            api.POST('/v1/admin/orders/{id}/shipments', {
              params: { path, header },
              body: { ...parcelIn(entries), items: unitsIn(entries) },
            })
          }
        >
          <ParcelFields />
          {unitFields}
        </Action>
      )}
    </>
  );
}
