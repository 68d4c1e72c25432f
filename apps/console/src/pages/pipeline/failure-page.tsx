import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../../api/client';
import { useGet } from '../../api/queries';
import { shortId } from '../../format';
import { words } from '../../language';
import { terms } from '../../terms';
import { titles } from '../../titles';
import { Action } from '../../ui/action';
import { Field } from '../../ui/fields';
import { Loaded } from '../../ui/loaded';
import { Card, Facts, Page } from '../../ui/page';
import { Table } from '../../ui/table';
import { Json, Time } from '../../ui/values';
import { JobState } from './job-state';

const t = words({
  retrying: [
    'The job runs again now, with a fresh count of attempts.',
    '시도 횟수를 초기화하고 지금 다시 실행합니다.',
  ],
  discard: ['Discard', '폐기'],
  discarding: [
    'The job will never run. If it is a refund or a notice, the customer does not get it.',
    '이 작업은 실행되지 않습니다. 환불이나 알림이라면 고객이 받지 못합니다.',
  ],
  payload: ['Payload', '페이로드'],
  message: ['Message', '메시지 원문'],
  details: ['Details', '작업 정보'],
  nextAttempt: ['Next attempt', '다음 시도'],
  noAttempts: ['No attempt is on record.', '기록된 시도가 없습니다.'],
  handling: ['Steps taken', '조치 내역'],
});

const STEPS = words({
  retry: ['Retried', '다시 시도'],
  retry_due: ['Retried early', '앞당겨 시도'],
  discard: ['Discarded', '폐기'],
});

export function FailurePage({ id }: { id: string }): ReactNode {
  const query = useGet('/v1/admin/failures/{id}', { path: { id } }, { refetchInterval: 2000 });
  return (
    <Loaded query={query}>
      {(job) => (
        <Page
          title={job.kind}
          badge={<JobState status={job.state} />}
          parent={{ href: '/failures', title: titles.failures }}
          actions={(job.state === 'FAILED' || job.state === 'DEAD_LETTER') && <FailureActions id={id} />}
        >
          <div className="split">
            <div className="stack">
              <Card title={terms.attempts}>
                <Table
                  rows={job.attempts.toReversed()}
                  empty={t.noAttempts}
                  columns={[
                    { head: terms.time, cell: ({ at }) => <Time at={at} /> },
                    {
                      head: terms.error,
                      kind: 'main',
                      cell: ({ error }) => <code className="prose">{error}</code>,
                    },
                  ]}
                />
              </Card>
              <Card title={t.payload}>
                <Json value={job.payload} />
              </Card>
              {job.valueText && (
                <Card title={t.message}>
                  <pre>{job.valueText}</pre>
                </Card>
              )}
            </div>
            <div className="stack">
              <Card title={t.details}>
                <Facts
                  of={{
                    ID: <code>{id}</code>,
                    [terms.created]: <Time at={job.createdAt} />,
                    [t.nextAttempt]: job.nextAttemptAt && <Time at={job.nextAttemptAt} />,
                  }}
                />
              </Card>
              {job.actions.length > 0 && (
                <Card title={t.handling}>
                  <ol className="timeline">
                    {job.actions.toReversed().map((step) => (
                      <li key={step.id}>
                        {STEPS[step.action]}
                        <p className="muted prose">{step.reason}</p>
                        <small title={step.actor}>
                          <Time at={step.createdAt} /> · {shortId(step.actor)}
                        </small>
                      </li>
                    ))}
                  </ol>
                </Card>
              )}
            </div>
          </div>
        </Page>
      )}
    </Loaded>
  );
}

function FailureActions({ id }: { id: string }): ReactNode {
  const params = { path: { id } };
  const reason = <Field name="reason" label={terms.reason} optional />;
  return (
    <>
      <Action
        label={t.discard}
        tone="danger"
        explanation={t.discarding}
        run={(entries) =>
          api.POST('/v1/admin/failures/{id}/discard', { params, body: { reason: entries.text('reason') } })
        }
      >
        {reason}
      </Action>
      <Action
        label={terms.retry}
        icon={RotateCw}
        tone="primary"
        explanation={t.retrying}
        run={(entries) =>
          api.POST('/v1/admin/failures/{id}/retry', { params, body: { reason: entries.text('reason') } })
        }
      >
        {reason}
      </Action>
    </>
  );
}
