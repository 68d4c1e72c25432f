import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { get, usePages } from '../../api/queries';
import type { Item } from '../../api/types';
import { words } from '../../language';
import { terms } from '../../terms';
import { Action } from '../../ui/action';
import { EntryList } from '../../ui/entry-list';
import { Dropdown, SearchBox, unlessAll, useChoice, useParam } from '../../ui/filters';
import { Card } from '../../ui/page';
import { Badge, CustomerLink, OrderLink, Time, type Tone } from '../../ui/values';
import { identify } from '../orders/identify';

type Notice = Item<'/v1/admin/notifications'>;
type Delivery = Notice['deliveries'][number];

const t = words({
  anyStatus: ['Any delivery', '모든 발송 상태'],
  inboxOnly: ['Inbox only', '알림함 전용'],
  resend: ['Resend', '다시 보내기'],
  resending: [
    "It goes out again, to the customer's present email and phone.",
    '고객의 현재 이메일과 전화번호로 다시 보냅니다.',
  ],
  empty: ['No notices yet.', '아직 보낸 알림이 없습니다.'],
});

const CHANNELS = words<Record<Delivery['channel'], string>>({
  email: ['Email', '이메일'],
  alimtalk: ['Alimtalk', '알림톡'],
});

export const DELIVERY_STATUSES = words<Record<Delivery['status'], string>>({
  pending: ['Waiting', '대기'],
  retrying: ['Retrying', '재시도 중'],
  sent: ['Sent', '발송됨'],
  failed: ['Failed', '실패'],
  skipped: ['Skipped', '건너뜀'],
});

const TONES: Record<Delivery['status'], Tone> = {
  pending: 'info',
  retrying: 'warn',
  sent: 'good',
  failed: 'bad',
  skipped: 'neutral',
};

export function NoticeHistory(): ReactNode {
  const [q] = useParam('q');
  const choice = useChoice('status', { all: t.anyStatus, ...DELIVERY_STATUSES });
  const status = unlessAll(choice.value);
  const pages = usePages(['notices', q, status], async (paging) => {
    const { order, customerId } = await identify(q);
    return get('/v1/admin/notifications', { query: { orderId: order?.id, customerId, status, ...paging } });
  });

  return (
    <>
      <div className="row">
        <SearchBox label={terms.findOrder} />
        <Dropdown label={terms.status} choice={choice} />
      </div>
      <Card>
        <EntryList pages={pages} empty={q || status ? terms.noMatches : t.empty}>
          {(notice) => <NoticeEntry notice={notice} />}
        </EntryList>
      </Card>
    </>
  );
}

function NoticeEntry({
  notice: { id, title, body, orderId, customerId, createdAt, deliveries },
}: {
  notice: Notice;
}): ReactNode {
  return (
    <div className="row between">
      <div className="entry">
        <div className="row">
          <strong>{title}</strong>
          {orderId && <OrderLink id={orderId} />}
          <small>
            <CustomerLink id={customerId} /> · <Time at={createdAt} />
          </small>
        </div>
        <p className="muted">{body.replaceAll(/\n+/g, ' · ')}</p>
        {deliveries.map(
          ({ channel, cause }) => cause && <small key={channel}>{`${CHANNELS[channel]}: ${cause}`}</small>,
        )}
      </div>
      {deliveries.map(({ channel, status }) => (
        <Badge key={channel} tone={TONES[status]}>
          {CHANNELS[channel]} · {DELIVERY_STATUSES[status]}
        </Badge>
      ))}
      {deliveries.length === 0 ? (
        <small>{t.inboxOnly}</small>
      ) : (
        <Action
          label={t.resend}
          explanation={t.resending}
          run={(_, header) =>
            api.POST('/v1/admin/notifications/{id}/resend', { params: { path: { id }, header }, body: {} })
          }
        />
      )}
    </div>
  );
}
