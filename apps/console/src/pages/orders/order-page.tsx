import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useGet, useList } from '../../api/queries';
import type { Schemas } from '../../api/types';
import { shortId } from '../../format';
import { words } from '../../language';
import { terms } from '../../terms';
import { titles } from '../../titles';
import { Loaded } from '../../ui/loaded';
import { Card, Facts, Page } from '../../ui/page';
import { CustomerLink, Time } from '../../ui/values';
import { ClaimList } from '../claims/claim-list';
import { addressLines } from './item-list';
import { OrderActions } from './order-actions';
import { OrderLines } from './order-lines';
import { OrderPayments } from './order-payments';
import { OrderShipments } from './order-shipments';
import { OrderStatus } from './order-status';
import { OrderTimeline } from './order-timeline';

/** Payments and refunds end in the background. */
const refetchInterval = 3000;

const t = words({ email: ['Email', '이메일'], phone: ['Phone', '전화번호'], shipTo: ['Ship to', '배송지'] });

export function OrderPage({ id }: { id: string }): ReactNode {
  const query = useGet('/v1/admin/orders/{id}', { path: { id } }, { refetchInterval });
  const claims = useList('/v1/admin/orders/{id}/claims', { path: { id } });
  return (
    <Loaded query={query}>
      {(order) => (
        <Page
          title={`${terms.order} #${shortId(id)}`}
          badge={<OrderStatus status={order.status} />}
          summary={
            <>
              <Time at={order.createdAt} /> · <code>{id}</code>
            </>
          }
          parent={{ href: '/orders', title: titles.orders }}
          actions={<OrderActions order={order} />}
        >
          <div className="split">
            <div className="stack">
              <OrderLines order={order} />
              <OrderShipments id={id} />
              {!claims.query.isPending && claims.query.data?.items.length !== 0 && (
                <Card title={titles.claims}>
                  <ClaimList pages={claims} />
                </Card>
              )}
              <OrderPayments id={id} refetchInterval={refetchInterval} />
            </div>
            <div className="stack">
              <Customer order={order} />
              <OrderTimeline id={id} refetchInterval={refetchInterval} />
            </div>
          </div>
        </Page>
      )}
    </Loaded>
  );
}

function Customer({
  order: { id: orderId, customerId: id, shippingAddress },
}: {
  order: Schemas['Order'];
}): ReactNode {
  // A customer whose tokens the shop signs may have no profile.
  const { data: profile } = useGet('/v1/admin/customers/{id}', { path: { id } });
  return (
    <Card
      title={terms.customer}
      actions={
        <>
          <Link href={`/chat?room=${orderId}`}>{titles.chat}</Link>
          <Link href={`/notices?q=${orderId}`}>{titles.notices}</Link>
        </>
      }
    >
      <Facts
        of={{
          ID: <CustomerLink id={id} />,
          [terms.name]: profile?.name,
          [t.email]: profile?.email,
          [t.phone]: profile?.phone,
          [t.shipTo]: shippingAddress && <span className="prose">{addressLines(shippingAddress)}</span>,
        }}
      />
    </Card>
  );
}
