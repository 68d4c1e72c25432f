import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useList } from '../../api/queries';
import { money } from '../../format';
import { words } from '../../language';
import { EntryList } from '../../ui/entry-list';
import { Card } from '../../ui/page';
import { Stacked, statusBadge, Time } from '../../ui/values';

const t = words({
  title: ['Payments and refunds', '결제와 환불'],
  payment: ['Payment', '결제'],
  refund: ['Refund', '환불'],
  seeFailure: ['See why', '원인 보기'],
  empty: ['No payment has been tried.', '결제 시도가 없습니다.'],
});

const Status = statusBadge(
  words({
    approved: ['Approved', '승인'],
    declined: ['Declined', '거절'],
    unknown: ['Checking', '확인 중'],
    pending: ['Pending', '처리 중'],
    succeeded: ['Refunded', '환불 완료'],
    failed: ['Failed', '실패'],
  }),
  {
    approved: 'good',
    declined: 'neutral',
    unknown: 'warn',
    pending: 'warn',
    succeeded: 'good',
    failed: 'bad',
  },
);

export function OrderPayments({ id, refetchInterval }: { id: string; refetchInterval: number }): ReactNode {
  const pages = useList('/v1/admin/orders/{id}/payments', { path: { id } }, { refetchInterval });
  return (
    <Card title={t.title}>
      <EntryList pages={pages} empty={t.empty}>
        {(payment) => (
          <>
            <div className="row between">
              <Stacked
                under={
                  <>
                    <Time at={payment.startedAt} /> · {payment.gateway} ·{' '}
                    {payment.gatewayCode ?? payment.paymentKey}
                  </>
                }
              >
                {t.payment} <Status status={payment.status} />
              </Stacked>
              {money(payment.amount)}
            </div>
            {payment.refunds.map((refund) => (
              <div key={refund.id} className="row between">
                <Stacked
                  under={
                    <>
                      <Time at={refund.createdAt} /> {refund.gatewayCode}
                    </>
                  }
                >
                  {t.refund} <Status status={refund.status} />{' '}
                  {refund.status === 'failed' && (
                    <Link href={`/failures/${refund.jobId}`}>{t.seeFailure}</Link>
                  )}
                </Stacked>
                {money(-refund.amount)}
              </div>
            ))}
          </>
        )}
      </EntryList>
    </Card>
  );
}
