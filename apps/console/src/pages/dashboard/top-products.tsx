import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../../api/client';
import { download } from '../../api/download';
import { get } from '../../api/queries';
import { words } from '../../language';
import { terms } from '../../terms';
import { QuickAction } from '../../ui/action';
import { useChoice } from '../../ui/filters';
import { Loaded } from '../../ui/loaded';
import { Card } from '../../ui/page';
import { Table } from '../../ui/table';
import { inFull, MEASURES, type Measure } from './measures';
import { spanOf, useRange } from './range';

const t = words({
  title: [
    (measure: string) => `Top products by ${measure.toLowerCase()}`,
    (measure) => `${measure} 상위 상품`,
  ],
  empty: ['Nothing in this range yet.', '이 기간에는 아직 기록이 없습니다.'],
});

export function TopProducts(): ReactNode {
  const [range] = useRange();
  const { value: measure } = useChoice('measure', MEASURES);
  const query = useQuery({
    queryKey: ['stats', 'top', range, measure],
    queryFn: () => get('/v1/admin/stats/top', { query: { measure, limit: 6, ...spanOf(range) } }),
    placeholderData: keepPreviousData,
  });
  const exportAll = (): Promise<void> =>
    download(api.GET('/v1/admin/stats/products.csv', { params: { query: spanOf(range) }, parseAs: 'blob' }));

  return (
    <Card
      title={t.title(MEASURES[measure])}
      actions={<QuickAction label="CSV" icon={Download} run={exportAll} />}
    >
      <Loaded query={query}>
        {({ items }) => (
          <Table
            rows={items}
            empty={t.empty}
            columns={[
              {
                head: terms.product,
                kind: 'main',
                cell: ({ productId, name }) => (
                  <Link href={`/products/${productId}${location.search}`} className="quiet">
                    {name}
                  </Link>
                ),
              },
              ...(Object.keys(MEASURES) as Measure[]).map((column) => ({
                head: MEASURES[column],
                kind: 'number' as const,
                minor: column !== measure,
                cell: (row: Record<Measure, number>) =>
                  column === measure ? (
                    <strong>{inFull(column, row[column])}</strong>
                  ) : (
                    <span className="muted">{inFull(column, row[column])}</span>
                  ),
              })),
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
