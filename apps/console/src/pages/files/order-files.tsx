import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { download } from '../../api/download';
import type { Params, Schemas } from '../../api/types';
import { count } from '../../format';
import { words } from '../../language';
import { terms } from '../../terms';
import { Action } from '../../ui/action';
import type { Entries } from '../../ui/entries';
import { Checkbox, Field } from '../../ui/fields';
import { identify } from '../orders/identify';
import { ImportFile } from './import-file';

type Report = Schemas['TrackingImport'];

const t = words({
  exportTitle: ['Export orders', '주문 내보내기'],
  exporting: [
    'Downloads every order that matches the filters, as CSV that opens in Excel.',
    '조건에 맞는 모든 주문을 Excel에서 열 수 있는 CSV로 내려받습니다.',
  ],
  perItem: ['A row for each item, for picking and packing', '상품마다 한 행으로 내보내기 (포장용)'],
  import: ['Import tracking', '운송장 가져오기'],
  explanation: [
    'Needs the columns orderId, carrier and trackingNumber. Each order is shipped. If any row is bad, nothing changes.',
    'orderId(주문번호), carrier(택배사), trackingNumber(운송장번호) 열이 필요합니다. 각 주문을 발송 처리하며, 한 행이라도 잘못되면 아무것도 바뀌지 않습니다.',
  ],
  carrier: ['Carrier of the rows that name none', '택배사가 비어 있는 행에 쓸 택배사'],
  counts: [
    ({ shipped, unchanged }: Report) => `${count(shipped)} newly shipped, ${count(unchanged)} shipped before`,
    ({ shipped, unchanged }) => `새로 발송 ${count(shipped)}건, 이미 발송 ${count(unchanged)}건`,
  ],
});

export function OrderFiles({
  search,
  filters,
}: {
  search?: string;
  filters: Params<'/v1/admin/orders/export'>['query'];
}): ReactNode {
  async function exportOrders(entries: Entries): Promise<void> {
    const { order, customerId } = await identify(search);
    // The export has no filter by id, but this narrows it to the one order.
    const chosen = order
      ? {
          customerId: order.customerId,
          from: order.createdAt,
          to: new Date(Date.parse(order.createdAt) + 1).toISOString(),
        }
      : { ...filters, customerId };
    const rows = entries.checked('perItem') ? 'items' : 'orders';
    await download(
      api.GET('/v1/admin/orders/export', { params: { query: { ...chosen, rows } }, parseAs: 'blob' }),
    );
  }

  return (
    <>
      <Action
        label={terms.export}
        title={t.exportTitle}
        icon={Download}
        explanation={t.exporting}
        run={exportOrders}
      >
        <Checkbox name="perItem" label={t.perItem} />
      </Action>
      <ImportFile
        label={t.import}
        explanation={t.explanation}
        summarise={t.counts}
        send={({ query, init }, entries) =>
          api.POST('/v1/admin/shipments/import', {
            ...init,
            params: { query: { ...query, carrier: entries.text('carrier') } },
          })
        }
      >
        <Field name="carrier" label={t.carrier} optional />
      </ImportFile>
    </>
  );
}
