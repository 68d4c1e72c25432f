import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { useList } from '../../api/queries';
import { words } from '../../language';
import { Action } from '../../ui/action';
import { EntryList } from '../../ui/entry-list';
import { Card } from '../../ui/page';
import { Stacked } from '../../ui/values';
import { ItemList } from './item-list';
import { OrderStatus } from './order-status';

const t = words({
  title: ['Shipments', '배송'],
  deliver: ['Mark delivered', '배송 완료 처리'],
  delivering: [
    'The time in which the customer can return or exchange starts now.',
    '지금부터 반품·교환 가능 기간이 시작됩니다.',
  ],
});

export function OrderShipments({ id }: { id: string }): ReactNode {
  const pages = useList('/v1/admin/orders/{id}/shipments', { path: { id } });
  if (pages.query.isPending || pages.query.data?.items.length === 0) return null;
  return (
    <Card title={t.title}>
      <EntryList pages={pages}>
        {(shipment) => (
          <div className="row between">
            <Stacked under={<ItemList items={shipment.items} />}>
              {shipment.carrier} <code>{shipment.trackingNumber}</code>{' '}
              <OrderStatus status={shipment.status} />
            </Stacked>
            {shipment.status === 'shipped' && (
              <Action
                label={t.deliver}
                explanation={t.delivering}
                run={() =>
                  api.POST('/v1/admin/shipments/{id}/deliver', { params: { path: { id: shipment.id } } })
                }
              />
            )}
          </div>
        )}
      </EntryList>
    </Card>
  );
}
