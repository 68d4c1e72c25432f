import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { useList } from '../../api/queries';
import { count } from '../../format';
import { words } from '../../language';
import { Action } from '../../ui/action';
import { EntryList } from '../../ui/entry-list';
import { Card } from '../../ui/page';
import { statusBadge, Time } from '../../ui/values';
import { ProductLink } from '../products/product-link';
import { DELIVERY_STATUSES } from './notice-history';

const t = words({
  recipients: ['Recipients', '수신자'],
  stop: ['Stop sending', '발송 중지'],
  stopping: ['What has been sent cannot be taken back.', '이미 발송된 알림은 취소할 수 없습니다.'],
  empty: [
    "None yet. Send one from a product's page, with Notify buyers.",
    '아직 없습니다. 상품 페이지의 ‘구매자에게 알림’으로 보낼 수 있습니다.',
  ],
});

const Status = statusBadge(
  words({
    posting: ['Starting', '준비 중'],
    sending: ['Sending', '발송 중'],
    done: ['Done', '완료'],
    cancelled: ['Stopped', '중지됨'],
  }),
  { posting: 'info', sending: 'info', done: 'good', cancelled: 'neutral' },
);

export function BulkNotices(): ReactNode {
  const pages = useList('/v1/admin/bulk-notices', undefined, { refetchInterval: 3000 });
  return (
    <Card>
      <EntryList pages={pages} empty={t.empty}>
        {({ id, title, text, status, productId, recipients, deliveries, createdAt }) => (
          <div className="row between">
            <div className="entry">
              <div className="row">
                <strong>{title}</strong>
                <Status status={status} />
                {productId && <ProductLink id={productId} />}
              </div>
              <p className="prose">{text}</p>
              <small>
                <Time at={createdAt} /> · {t.recipients} {count(recipients)}
                {(['pending', 'sent', 'failed', 'skipped'] as const).map(
                  (key) => deliveries[key] > 0 && ` · ${DELIVERY_STATUSES[key]} ${count(deliveries[key])}`,
                )}
              </small>
            </div>
            {(status === 'posting' || status === 'sending') && (
              <Action
                label={t.stop}
                tone="danger"
                explanation={t.stopping}
                run={() => api.POST('/v1/admin/bulk-notices/{id}/cancel', { params: { path: { id } } })}
              />
            )}
          </div>
        )}
      </EntryList>
    </Card>
  );
}
