import type { ReactNode } from 'react';
import { useList } from '../../api/queries';
import { words } from '../../language';
import { terms } from '../../terms';
import { titles } from '../../titles';
import { Dropdown, Segments, unlessAll, useChoice } from '../../ui/filters';
import { Card, Page } from '../../ui/page';
import { CLAIM_STATUSES, CLAIM_TYPES, ClaimList } from './claim-list';

const t = words({
  open: ['Open, oldest first', '처리 대기 (오래된 순)'],
  empty: ['No returns or exchanges are waiting.', '처리할 반품·교환이 없습니다.'],
});

export function ClaimsPage(): ReactNode {
  const status = useChoice('status', { open: t.open, all: terms.all, ...CLAIM_STATUSES });
  const type = useChoice('type', { all: terms.all, ...CLAIM_TYPES });
  const open = status.value === 'open';
  const pages = useList('/v1/admin/claims', {
    query: { status: unlessAll(status.value), type: unlessAll(type.value), sort: open ? 'oldest' : 'newest' },
  });

  return (
    <Page title={titles.claims}>
      <div className="row">
        <Dropdown label={terms.status} choice={status} />
        <Segments label={terms.type} choice={type} />
      </div>
      <Card>
        <ClaimList pages={pages} empty={open && type.value === 'all' ? t.empty : terms.noMatches} />
      </Card>
    </Page>
  );
}
