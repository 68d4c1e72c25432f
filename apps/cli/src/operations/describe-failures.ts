import type { Page } from '@openrun/http';
import type { ActionView, Failure, FailureDetail } from '@openrun/operations';
import { table } from './print.js';

export function describeFailures({ items, nextCursor }: Page<Failure>): string[] {
  if (items.length === 0) return ['No failures.'];
  const rows = items.map(({ id, kind, state, failures, updatedAt, lastError }) => [
    id,
    kind,
    state,
    failures,
    updatedAt,
    lastError?.slice(0, 100) ?? null,
  ]);
  return [
    ...table([['ID', 'KIND', 'STATE', 'FAILURES', 'LAST FAILED', 'ERROR'], ...rows]),
    ...more(nextCursor),
  ];
}

export function describeFailure(job: FailureDetail): string[] {
  return [
    ...table([
      ['Job', job.id],
      ['Kind', job.kind],
      ['State', job.state],
      ['Created', job.createdAt],
      ['Next attempt', job.nextAttemptAt],
    ]),
    ...section('Payload', JSON.stringify(job.payload, null, 2).split('\n')),
    ...section('Message as text', job.valueText?.split('\n') ?? []),
    ...section('Attempts', table(job.attempts.map(({ at, outcome, error }) => [at, outcome, error]))),
    ...section(
      'Actions',
      table(
        job.actions.map(({ createdAt, action, actor, via, reason }) => [
          createdAt,
          action,
          actor,
          via,
          reason,
        ]),
      ),
    ),
  ];
}

export function describeActions({ items, nextCursor }: Page<ActionView>): string[] {
  if (items.length === 0) return ['No actions.'];
  const rows = items.map(({ createdAt, actor, via, action, kind, jobId, reason }) => [
    createdAt,
    actor,
    via,
    action,
    kind,
    jobId,
    reason,
  ]);
  return [
    ...table([['TIME', 'WHO', 'VIA', 'ACTION', 'KIND', 'JOB', 'REASON'], ...rows]),
    ...more(nextCursor),
  ];
}

function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ['', title, ...lines.map((line) => `  ${line}`)];
}

function more(cursor: string | null): string[] {
  return cursor ? ['', `For more, add --cursor ${cursor}`] : [];
}
