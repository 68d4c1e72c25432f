import type { Answer } from '../../api/types';

export type Pipeline = Answer<'/v1/admin/pipeline'>;

/** Work that has waited this long is not merely busy. */
export const STALL_MS = 30_000;

export type Stall = 'outbox' | 'relay' | 'heldKeys' | 'broker' | 'jobs';

export function stallsOf(pipeline: Pipeline): Stall[] {
  const found: Record<Stall, boolean> = {
    broker: !pipeline.brokerReachable,
    relay: pipeline.unownedLanes.length > 0,
    heldKeys: pipeline.heldKeys > 0,
    outbox: pipeline.oldestPendingMs > STALL_MS,
    jobs: pipeline.jobs.some(({ oldestDueMs }) => oldestDueMs > STALL_MS),
  };
  return (Object.keys(found) as Stall[]).filter((stall) => found[stall]);
}

/** For each consumer with a backlog: its position, and since when it has stood there. */
export type Backlogs = Record<string, { confirmed: number; since: number }>;

/** The server gives no age for a lag, so it is watched from one reading to the next. */
export function trackBacklogs(
  before: Backlogs,
  { consumers }: Pick<Pipeline, 'consumers'>,
  now: number,
): Backlogs {
  return Object.fromEntries(
    consumers
      .filter(({ lag }) => lag > 0)
      .map(({ name, confirmed }) => {
        const last = before[name];
        return [name, { confirmed, since: last?.confirmed === confirmed ? last.since : now }];
      }),
  );
}
