import type { ReactNode } from 'react';
import { useGet } from '../../api/queries';
import type { Answer } from '../../api/types';
import { dayAndTime, duration } from '../../format';
import { words } from '../../language';
import { terms } from '../../terms';
import { titles } from '../../titles';
import { Empty, Loaded } from '../../ui/loaded';
import { Notice } from '../../ui/notice';
import { Card, Page } from '../../ui/page';
import { Table } from '../../ui/table';
import { Json, Stacked, statusBadge } from '../../ui/values';

const t = words({
  summary: [
    'Checks that stock, money, coupons and stats balance.',
    '재고, 금액, 쿠폰, 통계가 서로 맞는지 검사합니다.',
  ],
  run: ['Run the audit', '검사 실행'],
  running: ['Running…', '검사 중…'],
  idle: [
    'The audit reads every order, so it runs only when you ask.',
    '모든 주문을 읽는 검사이므로 요청할 때만 실행합니다.',
  ],
  ok: ['Everything that was checked balances.', '검사한 항목이 모두 일치합니다.'],
  broken: ['Something does not balance.', '일치하지 않는 항목이 있습니다.'],
  ran: [
    (at: string, took: string) => `Started ${at} and took ${took}.`,
    (at, took) => `${at}에 시작해 ${took} 걸렸습니다.`,
  ],
  invariant: ['Invariant', '검사 항목'],
  more: ['More rows break this rule than are shown.', '표시된 것보다 더 많은 행이 규칙에 어긋납니다.'],
});

const Status = statusBadge(
  words({ holds: ['Holds', '일치'], broken: ['Broken', '불일치'], skipped: ['Skipped', '건너뜀'] }),
  {
    holds: 'good',
    broken: 'bad',
    skipped: 'neutral',
  },
);

export function AuditPage(): ReactNode {
  const query = useGet('/v1/admin/audit', undefined, { enabled: false, retry: false });
  return (
    <Page
      title={titles.audit}
      summary={t.summary}
      actions={
        <button
          type="button"
          className="button primary"
          aria-disabled={query.isFetching}
          onClick={() => void query.refetch({ cancelRefetch: false })}
        >
          {query.isFetching ? t.running : t.run}
        </button>
      }
    >
      {query.isPending && !query.isFetching ? (
        <Card>
          <Empty>{t.idle}</Empty>
        </Card>
      ) : (
        <Loaded query={query}>{(audit) => <Result audit={audit} />}</Loaded>
      )}
    </Page>
  );
}

function Result({
  audit: { ok, violations, checked, skipped, startedAt, durationMs },
}: {
  audit: Answer<'/v1/admin/audit'>;
}): ReactNode {
  const broken = new Set(violations.map(({ invariant }) => invariant));
  const rows = [
    ...skipped.map(({ invariant, reason }) => ({ invariant, reason, status: 'skipped' as const })),
    ...checked.map((invariant) => ({
      invariant,
      reason: '',
      status: broken.has(invariant) ? ('broken' as const) : ('holds' as const),
    })),
  ];
  return (
    <>
      <Notice tone={ok ? 'good' : 'bad'} title={ok ? t.ok : t.broken}>
        {t.ran(dayAndTime(startedAt), duration(durationMs))}
      </Notice>
      {violations.map((violation) => (
        <Card key={violation.invariant} title={violation.invariant} actions={<Status status="broken" />}>
          <p className="padded">
            {violation.rule} {violation.truncated && t.more}
          </p>
          <Json value={violation.rows} />
        </Card>
      ))}
      <Card>
        <Table
          rows={rows}
          columns={[
            {
              head: t.invariant,
              kind: 'main',
              cell: ({ invariant, reason }) => (
                <Stacked under={reason}>
                  <code>{invariant}</code>
                </Stacked>
              ),
            },
            { head: terms.status, cell: ({ status }) => <Status status={status} /> },
          ]}
        />
      </Card>
    </>
  );
}
