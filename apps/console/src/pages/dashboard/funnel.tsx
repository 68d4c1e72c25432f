import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { get } from '../../api/queries';
import { count, percent } from '../../format';
import { words } from '../../language';
import { Loaded } from '../../ui/loaded';
import { Card } from '../../ui/page';
import { Meter } from '../../ui/values';
import { spanOf, useRange } from './range';

const t = words({
  title: ['Funnel', '구매 전환'],
  viewed: ['Viewed', '조회'],
  ordered: ['Ordered', '주문'],
  paid: ['Paid', '결제'],
  ofViews: [(share: string) => `${share} of views`, (share) => `조회 대비 ${share}`],
  ofOrdered: [(share: string) => `${share} of those ordered`, (share) => `주문 대비 ${share}`],
});

export function Funnel({ productId }: { productId?: string }): ReactNode {
  const [range] = useRange();
  const query = useQuery({
    queryKey: ['stats', 'funnel', range, productId],
    queryFn: () => get('/v1/admin/stats/funnel', { query: { productId, ...spanOf(range) } }),
    placeholderData: keepPreviousData,
  });

  return (
    <Card title={t.title}>
      <Loaded query={query}>
        {({ viewed, ordered, paid, orderedPerView, paidPerOrdered }) => (
          <ol className="funnel padded">
            {[
              { label: t.viewed, value: viewed },
              {
                label: t.ordered,
                value: ordered,
                rate: orderedPerView !== null && t.ofViews(percent(orderedPerView)),
              },
              {
                label: t.paid,
                value: paid,
                rate: paidPerOrdered !== null && t.ofOrdered(percent(paidPerOrdered)),
              },
            ].map(({ label, value, rate }) => (
              <li key={label}>
                <div className="row between">
                  {label}
                  <strong>{count(value)}</strong>
                </div>
                <Meter label={label} value={value} of={Math.max(viewed, ordered, paid)} />
                {rate && <small>{rate}</small>}
              </li>
            ))}
          </ol>
        )}
      </Loaded>
    </Card>
  );
}
