import type { ReactNode } from 'react';
import { words } from '../language';
import { Badge } from './values';

const t = words({ live: ['Live', '실시간'], connecting: ['Connecting', '연결 중'] });

export function LiveBadge({ live }: { live: boolean }): ReactNode {
  return <Badge tone={live ? 'good' : 'neutral'}>{live ? t.live : t.connecting}</Badge>;
}
