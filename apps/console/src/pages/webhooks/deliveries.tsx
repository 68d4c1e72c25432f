import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { useList } from '../../api/queries';
import type { Item } from '../../api/types';
import { duration } from '../../format';
import { words } from '../../language';
import { terms } from '../../terms';
import { Action } from '../../ui/action';
import { Segments, unlessAll, useChoice } from '../../ui/filters';
import { Card } from '../../ui/page';
import { PagedTable, Table } from '../../ui/table';
import { Json, Stacked, statusBadge, Time } from '../../ui/values';

type Delivery = Item<'/v1/admin/webhook-endpoints/{id}/deliveries'>;

const t = words({
  title: ['Deliveries', '전송 내역'],
  event: ['Event', '이벤트'],
  answer: ['Answer', '응답'],
  took: ['Took', '소요 시간'],
  inspect: ['Inspect', '상세'],
  replay: ['Send again', '다시 전송'],
  replayFailed: ['Send failed again', '실패 건 다시 전송'],
  replaying: [
    'Every failed delivery of this endpoint is sent again.',
    '이 엔드포인트의 실패한 전송을 모두 다시 보냅니다.',
  ],
  untried: ['Not tried yet.', '아직 시도하지 않았습니다.'],
  empty: ['No deliveries.', '전송 내역이 없습니다.'],
});

const STATUSES = words<Record<Delivery['status'], string>>({
  pending: ['Pending', '대기'],
  delivered: ['Delivered', '성공'],
  failed: ['Failed', '실패'],
});
const Status = statusBadge(STATUSES, { pending: 'warn', delivered: 'good', failed: 'bad' });

function answerTo(attempt?: Delivery['attempts'][number]): ReactNode {
  return attempt?.responseStatus ?? attempt?.error;
}

export function Deliveries({ endpointId: id }: { endpointId: string }): ReactNode {
  const status = useChoice('status', { all: terms.all, ...STATUSES });
  const pages = useList(
    '/v1/admin/webhook-endpoints/{id}/deliveries',
    {
      path: { id },
      query: { status: unlessAll(status.value) },
    },
    { refetchInterval: 3000 },
  );

  async function replayFailed(): Promise<void> {
    const { data } = await api.POST('/v1/admin/webhook-endpoints/{id}/replay', {
      params: { path: { id } },
      body: {},
    });
    if (data!.more) await replayFailed();
  }

  return (
    <Card
      title={t.title}
      actions={
        <>
          <Segments label={terms.status} choice={status} />
          <Action label={t.replayFailed} explanation={t.replaying} run={replayFailed} />
        </>
      }
    >
      <PagedTable
        pages={pages}
        empty={t.empty}
        columns={[
          {
            head: t.event,
            kind: 'main',
            cell: ({ eventType, createdAt }) => (
              <Stacked under={<Time at={createdAt} />}>
                <code>{eventType}</code>
              </Stacked>
            ),
          },
          { head: terms.status, cell: (delivery) => <Status status={delivery.status} /> },
          { head: t.answer, minor: true, cell: ({ attempts }) => attempts.at(-1)?.responseStatus },
          { head: terms.actions, kind: 'actions', cell: (delivery) => <Inspect delivery={delivery} /> },
        ]}
      />
    </Card>
  );
}

function Inspect({ delivery: { id, eventType, payload, attempts } }: { delivery: Delivery }): ReactNode {
  return (
    <Action
      label={t.inspect}
      title={eventType}
      confirm={t.replay}
      run={() => api.POST('/v1/admin/webhook-deliveries/{id}/replay', { params: { path: { id } } })}
    >
      <Json value={payload} />
      <Table
        rows={attempts}
        empty={t.untried}
        columns={[
          { head: terms.time, cell: ({ at }) => <Time at={at} /> },
          { head: t.answer, kind: 'main', cell: answerTo },
          { head: t.took, kind: 'number', cell: ({ durationMs }) => duration(durationMs) },
        ]}
      />
    </Action>
  );
}
