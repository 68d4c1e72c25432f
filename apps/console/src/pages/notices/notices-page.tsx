import type { ReactNode } from 'react';
import { words } from '../../language';
import { terms } from '../../terms';
import { titles } from '../../titles';
import { Segments, useChoice } from '../../ui/filters';
import { Page } from '../../ui/page';
import { BulkNotices } from './bulk-notices';
import { NoticeHistory } from './notice-history';

const LISTS = words({ history: ['History', '발송 내역'], bulk: ['Bulk notices', '단체 알림'] });

export function NoticesPage(): ReactNode {
  const list = useChoice('list', LISTS);
  return (
    <Page title={titles.notices} actions={<Segments label={terms.type} choice={list} />}>
      {list.value === 'history' ? <NoticeHistory /> : <BulkNotices />}
    </Page>
  );
}
