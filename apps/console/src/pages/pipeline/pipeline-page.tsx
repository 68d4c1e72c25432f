import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { count, duration } from '../../format';
import { words } from '../../language';
import { terms } from '../../terms';
import { titles } from '../../titles';
import { Loaded } from '../../ui/loaded';
import { Notice } from '../../ui/notice';
import { Card, Page } from '../../ui/page';
import { Table } from '../../ui/table';
import { Meter } from '../../ui/values';
import { Flow, Health, stages } from './flow';
import { STALL_MS } from './health';
import { usePipeline, type Reading } from './use-pipeline';

const t = words({
  summary: [
    'What a commit leaves to do, on its way from the outbox to each consumer and job.',
    '커밋 이후의 작업이 아웃박스에서 컨슈머와 작업까지 흐르는 상황입니다.',
  ],
  deadLetters: [
    (jobs: string) => `Dead letters waiting for a person: ${jobs}`,
    (jobs) => `확인이 필요한 데드 레터 ${jobs}건`,
  ],
  review: ['Review', '확인하기'],
  lag: ['Behind', '지연'],
  still: ['Still for', '멈춘 시간'],
  kind: ['Kind', '종류'],
  waiting: ['Waiting', '대기'],
  running: ['Running', '실행 중'],
  retrying: ['Retrying', '재시도 중'],
  dead: ['Dead', '데드 레터'],
  oldest: ['Oldest', '최장 대기'],
  noJobs: ['No job is waiting.', '대기 중인 작업이 없습니다.'],
  pools: ['Database pools of this instance', '이 인스턴스의 DB 커넥션 풀'],
  inUse: ['In use', '사용 중'],
});

const STALLS = words<Record<Reading['stalls'][number], string>>({
  broker: [
    'Kafka does not answer. Orders go on, and their events wait in the outbox.',
    'Kafka가 응답하지 않습니다. 주문은 계속 받으며 이벤트는 아웃박스에서 대기합니다.',
  ],
  relay: [
    'Some lanes have no relay. Check that an instance runs the relay role.',
    '릴레이가 없는 레인이 있습니다. relay 역할의 인스턴스가 실행 중인지 확인하세요.',
  ],
  heldKeys: [
    'The broker refuses an event, and others wait behind it. See Failures.',
    '브로커가 거부한 이벤트 뒤에서 다른 이벤트가 대기 중입니다. 실패한 작업을 확인하세요.',
  ],
  outbox: [
    'Events are not leaving the outbox in time.',
    '이벤트가 아웃박스에서 제때 나가지 못하고 있습니다.',
  ],
  consumers: [
    'A consumer is making no progress. Check that an instance runs the consumers role.',
    '진행이 멈춘 컨슈머가 있습니다. consumers 역할의 인스턴스가 실행 중인지 확인하세요.',
  ],
  jobs: [
    'Jobs are overdue. Check that an instance runs the jobs role.',
    '작업이 제때 실행되지 않고 있습니다. jobs 역할의 인스턴스가 실행 중인지 확인하세요.',
  ],
});

export function PipelinePage(): ReactNode {
  const query = usePipeline(2000);
  return (
    <Page title={titles.pipeline} summary={t.summary}>
      <Loaded query={query}>
        {(reading) => (
          <>
            <Flow reading={reading} />
            {reading.stalls.map((stall) => (
              <Notice key={stall} tone="bad" title={STALLS[stall]} />
            ))}
            {reading.deadLetters > 0 && (
              <Notice
                tone="warn"
                title={t.deadLetters(count(reading.deadLetters))}
                action={<Link href="/failures?state=DEAD_LETTER">{t.review}</Link>}
              />
            )}
            <div className="split halves level">
              <Consumers reading={reading} />
              <Pools reading={reading} />
            </div>
            <Jobs reading={reading} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Consumers({
  reading: { consumers, stalledConsumers, backlogs, at },
}: {
  reading: Reading;
}): ReactNode {
  return (
    <Card title={stages.consumers}>
      <Table
        rows={consumers}
        columns={[
          { head: terms.name, kind: 'main', cell: ({ name }) => <code>{name}</code> },
          { head: t.lag, kind: 'number', cell: ({ lag }) => count(lag) },
          {
            head: t.still,
            kind: 'number',
            minor: true,
            cell: ({ name }) => age(at - (backlogs[name]?.since ?? at)),
          },
          { head: terms.status, cell: ({ name }) => <Health stalled={stalledConsumers.includes(name)} /> },
        ]}
      />
    </Card>
  );
}

function Pools({ reading: { pools } }: { reading: Reading }): ReactNode {
  return (
    <Card title={t.pools}>
      <Table
        rows={pools}
        columns={[
          { head: terms.name, cell: ({ name }) => <code>{name}</code> },
          {
            head: t.inUse,
            kind: 'main',
            cell: ({ inUse, size, waiting }) => (
              <div className="gauge">
                <Meter label={t.inUse} value={inUse} of={size} tone={waiting > 0 ? 'warn' : 'info'} />
                {inUse} / {size}
              </div>
            ),
          },
          { head: t.waiting, kind: 'number', cell: ({ waiting }) => count(waiting) },
        ]}
      />
    </Card>
  );
}

function age(ms: number): string {
  return ms > 0 ? duration(ms) : '–';
}

function unfinished({ pending, processing, failed, deadLetters }: Reading['jobs'][number]): number {
  return pending + processing + failed + deadLetters;
}

function Jobs({ reading: { jobs } }: { reading: Reading }): ReactNode {
  const failures = (kind: string, state: string, total: number): ReactNode =>
    total === 0 ? 0 : <Link href={`/failures?${new URLSearchParams({ kind, state })}`}>{count(total)}</Link>;
  return (
    <Card title={stages.jobs}>
      <Table
        rows={jobs.toSorted((a, b) => unfinished(b) - unfinished(a))}
        empty={t.noJobs}
        columns={[
          { head: t.kind, kind: 'main', cell: ({ kind }) => <code>{kind}</code> },
          { head: t.waiting, kind: 'number', cell: ({ pending }) => count(pending) },
          { head: t.running, kind: 'number', minor: true, cell: ({ processing }) => count(processing) },
          {
            head: t.retrying,
            kind: 'number',
            minor: true,
            cell: ({ kind, failed }) => failures(kind, 'FAILED', failed),
          },
          {
            head: t.dead,
            kind: 'number',
            cell: ({ kind, deadLetters }) => failures(kind, 'DEAD_LETTER', deadLetters),
          },
          {
            head: t.oldest,
            kind: 'number',
            minor: true,
            cell: ({ oldestDueMs }) => age(oldestDueMs),
          },
          { head: terms.status, cell: ({ oldestDueMs }) => <Health stalled={oldestDueMs > STALL_MS} /> },
        ]}
      />
    </Card>
  );
}
