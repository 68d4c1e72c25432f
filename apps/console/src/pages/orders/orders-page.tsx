import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { get, useGet, usePages } from '../../api/queries';
import { spanOfDays } from '../../clock';
import { money } from '../../format';
import { words } from '../../language';
import { terms } from '../../terms';
import { titles } from '../../titles';
import { DayRange, Dropdown, SearchBox, unlessAll, useChoice, useParam } from '../../ui/filters';
import { Card, Page } from '../../ui/page';
import { PagedTable } from '../../ui/table';
import { CustomerLink, OrderLink, Time } from '../../ui/values';
import { OrderFiles } from '../files/order-files';
import { identify } from './identify';
import { ItemList } from './item-list';
import { ORDER_STATUSES, OrderStatus } from './order-status';

const t = words({
  anyStatus: ['Any status', '모든 상태'],
  placed: ['Placed', '주문 일시'],
  total: ['Total', '금액'],
  empty: ['No orders yet.', '아직 주문이 없습니다.'],
  notFound: [
    'No order matches. An id must be given in full, as on the order’s page.',
    '일치하는 주문이 없습니다. ID는 주문 페이지에 표시된 전체 값을 입력하세요.',
  ],
  anyProduct: ['Show orders of any product', '모든 상품의 주문 보기'],
});

export function OrdersPage(): ReactNode {
  const [q] = useParam('q');
  const [productId, setProductId] = useParam('product');
  const status = useChoice('status', { all: t.anyStatus, ...ORDER_STATUSES });
  const filters = {
    status: unlessAll(status.value),
    productId,
    ...spanOfDays(useParam('from')[0], useParam('to')[0]),
  };
  const pages = usePages(['orders', q, filters], async (paging) => {
    const { order, customerId } = await identify(q);
    return order
      ? { items: [order], nextCursor: null }
      : get('/v1/admin/orders', { query: { ...filters, customerId, ...paging } });
  });

  return (
    <Page title={titles.orders} actions={<OrderFiles search={q} filters={filters} />}>
      <div className="row">
        <SearchBox label={terms.findOrder} />
        <Dropdown label={terms.status} choice={status} />
        <DayRange />
        {productId && <ProductFilter id={productId} onRemove={() => setProductId(undefined)} />}
      </div>
      <Card>
        <PagedTable
          pages={pages}
          empty={q ? t.notFound : Object.values(filters).some(Boolean) ? terms.noMatches : t.empty}
          columns={[
            { head: terms.order, cell: ({ id }) => <OrderLink id={id} /> },
            { head: t.placed, minor: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
            { head: terms.status, cell: (order) => <OrderStatus status={order.status} /> },
            { head: terms.items, kind: 'main', cell: ({ items }) => <ItemList items={items} /> },
            {
              head: terms.customer,
              minor: true,
              cell: ({ customerId, shippingAddress }) => (
                <CustomerLink id={customerId} name={shippingAddress?.name} />
              ),
            },
            { head: t.total, kind: 'number', minor: true, cell: ({ total }) => money(total) },
          ]}
        />
      </Card>
    </Page>
  );
}

function ProductFilter({ id, onRemove }: { id: string; onRemove: () => void }): ReactNode {
  const { data: product } = useGet('/v1/admin/products/{id}', { path: { id } });
  return (
    <button type="button" className="button" title={t.anyProduct} onClick={onRemove}>
      {product?.sku ?? terms.product}
      <X />
    </button>
  );
}
