import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../../api/client';
import { useList } from '../../api/queries';
import { words } from '../../language';
import { terms } from '../../terms';
import { titles } from '../../titles';
import { Action } from '../../ui/action';
import { Field } from '../../ui/fields';
import { Dropdown, Segments, unlessAll, useChoice } from '../../ui/filters';
import { Card, Page } from '../../ui/page';
import { PagedTable } from '../../ui/table';
import { Time } from '../../ui/values';
import { JOB_STATES, JobState } from './job-state';
import { usePipeline } from './use-pipeline';

const t = words({
  kind: ['Kind', '종류'],
  anyKind: ['Any kind', '모든 종류'],
  lastFailed: ['Last failed', '마지막 실패'],
  retryAll: ['Retry all', '모두 다시 시도'],
  retrying: [
    'Every failure that matches the filters runs again, on this page and the following ones.',
    '다음 페이지를 포함해 조건에 맞는 모든 작업을 다시 실행합니다.',
  ],
  empty: ['Nothing has failed.', '실패한 작업이 없습니다.'],
});

export function FailuresPage(): ReactNode {
  const kinds = usePipeline(10_000).data?.jobs.map(({ kind }) => [kind, kind]) ?? [];
  const kind = useChoice<string>('kind', { all: t.anyKind, ...Object.fromEntries(kinds) });
  const state = useChoice('state', {
    all: terms.all,
    DEAD_LETTER: JOB_STATES.DEAD_LETTER,
    FAILED: JOB_STATES.FAILED,
  });
  const filter = { kind: unlessAll(kind.value), state: unlessAll(state.value) };
  const pages = useList('/v1/admin/failures', { query: filter }, { refetchInterval: 5000 });

  async function retryAll(reason?: string): Promise<void> {
    // The API refuses an empty filter, lest it be an accident. Here it has been confirmed.
    const chosen = { ...filter, since: new Date(0).toISOString() };
    let cursor: string | undefined;
    do {
      const { data } = await api.POST('/v1/admin/failures/retry', {
        body: { filter: chosen, cursor, reason },
      });
      cursor = data!.nextCursor ?? undefined;
    } while (cursor);
  }

  return (
    <Page
      title={titles.failures}
      actions={
        Boolean(pages.query.data?.items.length) && (
          <Action
            label={t.retryAll}
            icon={RotateCw}
            explanation={t.retrying}
            run={(entries) => retryAll(entries.text('reason'))}
          >
            <Field name="reason" label={terms.reason} optional />
          </Action>
        )
      }
    >
      <div className="row">
        <Segments label={terms.status} choice={state} />
        <Dropdown label={t.kind} choice={kind} />
      </div>
      <Card>
        <PagedTable
          pages={pages}
          empty={filter.kind || filter.state ? terms.noMatches : t.empty}
          columns={[
            {
              head: t.kind,
              cell: (job) => (
                <Link href={`/failures/${job.id}`} className="code">
                  {job.kind}
                </Link>
              ),
            },
            { head: terms.status, cell: (job) => <JobState status={job.state} /> },
            {
              head: terms.error,
              kind: 'main',
              minor: true,
              cell: ({ lastError }) => <span className="clamped">{lastError}</span>,
            },
            { head: terms.attempts, kind: 'number', minor: true, cell: ({ failures }) => failures },
            { head: t.lastFailed, cell: ({ updatedAt }) => <Time at={updatedAt} /> },
          ]}
        />
      </Card>
    </Page>
  );
}
