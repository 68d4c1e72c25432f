import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Schemas } from '../../api/types';
import { count, money } from '../../format';
import { words } from '../../language';
import { terms } from '../../terms';
import { Card, Facts } from '../../ui/page';
import { Table } from '../../ui/table';
import { Stacked } from '../../ui/values';

type Order = Schemas['Order'];

const t = words({
  amount: ['Amount', '금액'],
  subtotal: ['Subtotal', '상품 금액'],
  discount: ['Coupon', '쿠폰 할인'],
  shipping: ['Shipping', '배송비'],
  total: ['Total', '합계'],
  due: ['Left to pay', '결제할 금액'],
  refunded: ['Refunded', '환불 완료'],
});

const PROGRESS = words({
  cancelledQuantity: ['Cancelled', '취소'],
  shippedQuantity: ['Shipped', '발송'],
  deliveredQuantity: ['Delivered', '배송 완료'],
  returnedQuantity: ['Returned', '반품'],
});

function progressOf(line: Order['items'][number]): string {
  return (Object.keys(PROGRESS) as (keyof typeof PROGRESS)[])
    .filter((step) => line[step] > 0)
    .map((step) => `${PROGRESS[step]} ${count(line[step])}`)
    .join(' · ');
}

export function OrderLines({ order }: { order: Order }): ReactNode {
  return (
    <Card title={terms.items}>
      <Table
        rows={order.items}
        columns={[
          {
            head: terms.product,
            kind: 'main',
            cell: (line) => (
              <Stacked under={progressOf(line)}>
                <Link href={`/products/${line.productId}`}>{line.name}</Link>
              </Stacked>
            ),
          },
          { head: terms.price, kind: 'number', minor: true, cell: ({ unitPrice }) => money(unitPrice) },
          { head: terms.quantity, kind: 'number', cell: ({ quantity }) => count(quantity) },
          { head: t.amount, kind: 'number', cell: ({ unitPrice, quantity }) => money(unitPrice * quantity) },
        ]}
      />
      <Facts
        of={{
          [t.subtotal]: money(order.subtotal),
          [t.discount]: order.discount > 0 && money(-order.discount),
          [t.shipping]: money(order.shippingFee),
          [t.total]: <strong>{money(order.total)}</strong>,
          [t.due]: order.amountDue > 0 && money(order.amountDue),
          [t.refunded]: order.refundedTotal > 0 && money(-order.refundedTotal),
        }}
      />
    </Card>
  );
}
