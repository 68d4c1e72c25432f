import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { useList } from '../../api/queries';
import type { Item } from '../../api/types';
import { count, dayAndTime, money } from '../../format';
import { words } from '../../language';
import { titles } from '../../titles';
import { Action } from '../../ui/action';
import { EntryList } from '../../ui/entry-list';
import { Card, Page } from '../../ui/page';
import { Meter, statusBadge } from '../../ui/values';
import { AddCampaign } from './add-campaign';

type Campaign = Item<'/v1/admin/coupon-campaigns'>;

const t = words({
  off: [(discount: string) => `${discount} off`, (discount) => `${discount} 할인`],
  most: [(amount: string) => `at most ${amount}`, (amount) => `최대 ${amount}`],
  least: [(amount: string) => `on orders from ${amount}`, (amount) => `${amount} 이상 주문 시`],
  opens: [(time: string) => `Opens ${time}`, (time) => `${time} 시작`],
  closes: [(time: string) => `Closes ${time}`, (time) => `${time} 마감`],
  expires: [(time: string) => `Expires ${time}`, (time) => `${time} 만료`],
  issued: ['issued', '발급'],
  requests: ['Requests', '요청'],
  waiting: ['Waiting', '대기'],
  used: ['Used', '사용'],
  close: ['Close', '마감'],
  closeTitle: ['Close campaign', '캠페인 마감'],
  closing: [
    'It takes no more requests, and cannot be opened again. Issued coupons stay valid.',
    '더 이상 요청을 받지 않으며 다시 열 수 없습니다. 발급된 쿠폰은 계속 쓸 수 있습니다.',
  ],
  empty: ['No campaigns yet.', '아직 캠페인이 없습니다.'],
});

const Status = statusBadge(
  words<Record<Campaign['status'], string>>({
    scheduled: ['Scheduled', '예정'],
    open: ['Open', '발급 중'],
    sold_out: ['Sold out', '소진'],
    closed: ['Closed', '마감'],
  }),
  { scheduled: 'info', open: 'good', sold_out: 'warn', closed: 'neutral' },
);

export function CouponsPage(): ReactNode {
  const pages = useList('/v1/admin/coupon-campaigns', undefined, { refetchInterval: 1000 });
  return (
    <Page title={titles.coupons} actions={<AddCampaign />}>
      <Card>
        <EntryList pages={pages} empty={t.empty}>
          {(campaign) => <CampaignEntry campaign={campaign} />}
        </EntryList>
      </Card>
    </Page>
  );
}

function CampaignEntry({ campaign }: { campaign: Campaign }): ReactNode {
  const { id, name, status, issued, quantity, requests, waiting, used } = campaign;
  return (
    <div className="campaign">
      <div className="entry">
        <div className="row">
          <strong>{name}</strong>
          <Status status={status} />
        </div>
        <span>{offerOf(campaign)}</span>
        <small>{datesOf(campaign)}</small>
      </div>
      <div className="entry">
        <span className="muted">
          <strong className="issued">{count(issued)}</strong> / {count(quantity)} {t.issued}
        </span>
        <Meter
          label={t.issued}
          value={issued}
          of={quantity}
          tone={status === 'closed' ? 'neutral' : 'info'}
        />
        <small>
          {t.requests} {count(requests)} · {t.waiting} {count(waiting)} · {t.used} {count(used)}
        </small>
      </div>
      {(status === 'open' || status === 'scheduled') && (
        <Action
          label={t.close}
          tone="danger"
          title={`${t.closeTitle}: ${name}`}
          confirm={t.closeTitle}
          explanation={t.closing}
          run={() => api.POST('/v1/admin/coupon-campaigns/{id}/close', { params: { path: { id } } })}
        />
      )}
    </div>
  );
}

function offerOf({ discount, minSubtotal }: Campaign): string {
  const parts =
    discount.type === 'fixed'
      ? [t.off(money(discount.amount))]
      : [t.off(`${discount.percent}%`), discount.maxAmount && t.most(money(discount.maxAmount))];
  return [...parts, minSubtotal && t.least(money(minSubtotal))].filter(Boolean).join(', ');
}

function datesOf({ opensAt, closesAt, expiresAt }: Campaign): string {
  return [
    opensAt && t.opens(dayAndTime(opensAt)),
    closesAt && t.closes(dayAndTime(closesAt)),
    expiresAt && t.expires(dayAndTime(expiresAt)),
  ]
    .filter(Boolean)
    .join(' · ');
}
