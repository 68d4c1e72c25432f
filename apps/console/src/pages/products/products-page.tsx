import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useList } from '../../api/queries';
import { count, money } from '../../format';
import { words } from '../../language';
import { terms } from '../../terms';
import { titles } from '../../titles';
import { SearchBox, Segments, useChoice, useParam } from '../../ui/filters';
import { Card, Page } from '../../ui/page';
import { PagedTable } from '../../ui/table';
import { ProductFiles } from '../files/product-files';
import { AddProduct } from './product-actions';
import { ProductStatus } from './product-status';

const t = words({
  search: ['Search by name or SKU', '상품명 또는 SKU 검색'],
  empty: [
    'No products yet. Add one, or import a file.',
    '상품이 없습니다. 직접 등록하거나 파일을 가져오세요.',
  ],
});

const ARCHIVED = words({ false: ['Current', '사용 중'], true: ['Archived', '보관됨'] });

export function ProductsPage(): ReactNode {
  const [q] = useParam('q');
  const archived = useChoice('archived', ARCHIVED);
  const pages = useList('/v1/admin/products', { query: { q, archived: archived.value } });

  return (
    <Page
      title={titles.products}
      actions={
        <>
          <ProductFiles />
          <AddProduct />
        </>
      }
    >
      <div className="row">
        <SearchBox label={t.search} />
        <Segments label={terms.status} choice={archived} />
      </div>
      <Card>
        <PagedTable
          pages={pages}
          empty={q || archived.value === 'true' ? terms.noMatches : t.empty}
          columns={[
            {
              head: terms.product,
              kind: 'main',
              cell: ({ id, name }) => <Link href={`/products/${id}`}>{name}</Link>,
            },
            { head: 'SKU', minor: true, cell: ({ sku }) => <code className="muted">{sku}</code> },
            { head: terms.status, cell: (product) => <ProductStatus product={product} /> },
            { head: terms.price, kind: 'number', cell: ({ price }) => money(price) },
            { head: terms.stock, kind: 'number', cell: ({ stock }) => count(stock) },
          ]}
        />
      </Card>
    </Page>
  );
}
