import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { count, duration } from '../../format';
import { words } from '../../language';
import { Badge } from '../../ui/values';
import type { Reading } from './use-pipeline';

export const stages = words({
  outbox: ['Outbox', '아웃박스'],
  direct: ['Direct transport', '직접 전달'],
  consumers: ['Consumers', '컨슈머'],
  jobs: ['Jobs', '작업'],
});

const t = words({
  flowing: ['Flowing', '정상'],
  stalled: ['Stalled', '정체'],
  up: ['Up', '연결됨'],
  down: ['Down', '연결 끊김'],
  events: ['events waiting', '대기 중인 이벤트'],
  oldest: [(age: string) => `oldest ${age}`, (age) => `최장 ${age}`],
  relays: [
    (relays: number) => `fed by ${relays} ${relays === 1 ? 'relay' : 'relays'}`,
    (relays) => `릴레이 ${relays}개`,
  ],
  lag: ['messages behind', '밀린 메시지'],
  jobs: ['jobs unfinished', '끝나지 않은 작업'],
});

export function Health({ stalled }: { stalled: boolean }): ReactNode {
  return <Badge tone={stalled ? 'bad' : 'good'}>{stalled ? t.stalled : t.flowing}</Badge>;
}

/** The way an event travels, with what waits at each stage. */
export function Flow({ reading }: { reading: Reading }): ReactNode {
  const has = (...stalls: Reading['stalls']): boolean =>
    stalls.some((stall) => reading.stalls.includes(stall));
  const withAge = (note: string, ms: number): string =>
    ms > 0 ? `${note} · ${t.oldest(duration(ms))}` : note;
  const steps = [
    {
      name: stages.outbox,
      figure: count(reading.outboxPending),
      note: withAge(t.events, reading.oldestPendingMs),
      stalled: has('outbox', 'relay', 'heldKeys'),
    },
    {
      name: reading.transport === 'kafka' ? 'Kafka' : stages.direct,
      figure: reading.brokerReachable ? t.up : t.down,
      note: t.relays(reading.relays.length),
      stalled: has('broker'),
    },
    { name: stages.consumers, figure: count(reading.consumerLag), note: t.lag, stalled: has('consumers') },
    {
      name: stages.jobs,
      figure: count(reading.jobsPending),
      note: withAge(t.jobs, Math.max(0, ...reading.jobs.map(({ oldestDueMs }) => oldestDueMs))),
      stalled: has('jobs'),
    },
  ];

  return (
    <ol className="flow">
      {steps.map(({ name, figure, note, stalled }, index) => (
        <li key={name} className={stalled ? 'bad' : undefined}>
          {index > 0 && <ArrowRight />}
          <div className="row between">
            <h2>{name}</h2>
            <Health stalled={stalled} />
          </div>
          <span className="figure">{figure}</span>
          <small>{note}</small>
        </li>
      ))}
    </ol>
  );
}
