import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useGet } from '../../api/queries';
import { count, money } from '../../format';
import { words } from '../../language';
import { terms } from '../../terms';
import { titles } from '../../titles';
import { LiveBadge } from '../../ui/live-badge';
import { Loaded } from '../../ui/loaded';
import { Card, Facts, Page } from '../../ui/page';
import { Time } from '../../ui/values';
import { Funnel } from '../dashboard/funnel';
import { Overview } from '../dashboard/overview';
import { RangePicker } from '../dashboard/range-picker';
import { useLiveStats } from '../dashboard/use-live-stats';
import { ProductActions, productTerms } from './product-actions';
import { ProductStatus } from './product-status';
import { StockLedger } from './stock-ledger';

const t = words({
  details: ['Details', '상품 정보'],
  rating: ['Rating', '평점'],
  seeOrders: ['See orders', '주문 보기'],
});

export function ProductPage({ id }: { id: string }): ReactNode {
  const live = useLiveStats();
  const query = useGet('/v1/admin/products/{id}', { path: { id } }, { refetchInterval: 3000 });
  return (
    <Loaded query={query}>
      {(product) => (
        <Page
          title={product.name}
          badge={<ProductStatus product={product} />}
          parent={{ href: '/products', title: titles.products }}
          actions={<ProductActions product={product} />}
        >
          <div className="row between">
            <div className="row">
              <RangePicker />
            </div>
            <LiveBadge live={live} />
          </div>
          <Overview productId={id} />
          <div className="split">
            <StockLedger productId={id} />
            <div className="stack">
              <Card title={t.details} actions={<Link href={`/orders?product=${id}`}>{t.seeOrders}</Link>}>
                <Facts
                  of={{
                    SKU: <code>{product.sku}</code>,
                    [terms.price]: money(product.price),
                    [terms.stock]: <strong>{count(product.stock)}</strong>,
                    [productTerms.limit]: product.maxPerCustomer,
                    [productTerms.starts]: product.saleStartsAt && <Time at={product.saleStartsAt} />,
                    [productTerms.ends]: product.saleEndsAt && <Time at={product.saleEndsAt} />,
                    [t.rating]:
                      product.rating.average &&
                      `★ ${product.rating.average.toFixed(1)} (${count(product.rating.count)})`,
                  }}
                />
              </Card>
              <Funnel productId={id} />
            </div>
          </div>
        </Page>
      )}
    </Loaded>
  );
}
