import type { ReactNode } from 'react';
import { titles } from '../../titles';
import { LiveBadge } from '../../ui/live-badge';
import { Page } from '../../ui/page';
import { Funnel } from './funnel';
import { Overview } from './overview';
import { RangePicker } from './range-picker';
import { TopProducts } from './top-products';
import { useLiveStats } from './use-live-stats';

export function DashboardPage(): ReactNode {
  const live = useLiveStats();
  return (
    <Page title={titles.dashboard} badge={<LiveBadge live={live} />} actions={<RangePicker />}>
      <Overview />
      <div className="split level">
        <TopProducts />
        <Funnel />
      </div>
    </Page>
  );
}
