import type { ReactNode } from 'react';
import { get, usePages } from '../../api/queries';
import type { Schemas } from '../../api/types';
import { signed } from '../../format';
import { words } from '../../language';
import { terms } from '../../terms';
import { Card } from '../../ui/page';
import { PagedTable } from '../../ui/table';
import { OrderLink, Time } from '../../ui/values';

const t = words({
  title: ['Stock ledger', '재고 내역'],
  note: ['Note', '비고'],
  change: ['Change', '증감'],
  empty: ['The stock has not moved.', '재고 변동이 없습니다.'],
});

const KINDS = words<Record<Schemas['StockMovement']['kind'], string>>({
  initial: ['Opening stock', '최초 재고'],
  adjustment: ['Adjustment', '조정'],
  import: ['Import', '가져오기'],
  order: ['Order', '주문'],
  cancel: ['Cancellation', '취소'],
  expiry: ['Expired order', '주문 만료'],
  return: ['Return', '반품'],
  exchange: ['Exchange', '교환'],
});

export function StockLedger({ productId: id }: { productId: string }): ReactNode {
  const pages = usePages(['stats', 'ledger', id], (paging) =>
    get('/v1/admin/products/{id}/stock-movements', { path: { id }, query: { ...paging, limit: 10 } }),
  );
  return (
    <Card title={t.title}>
      <PagedTable
        pages={pages}
        empty={t.empty}
        columns={[
          { head: terms.time, cell: ({ createdAt }) => <Time at={createdAt} /> },
          { head: terms.type, cell: ({ kind }) => KINDS[kind] },
          {
            head: t.note,
            kind: 'main',
            cell: ({ kind, reference, note }) =>
              ['order', 'cancel', 'expiry'].includes(kind) ? <OrderLink id={reference} /> : note,
          },
          { head: t.change, kind: 'number', cell: ({ delta }) => signed(delta) },
        ]}
      />
    </Card>
  );
}
