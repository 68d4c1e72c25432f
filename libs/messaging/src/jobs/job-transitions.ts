import { isUnavailable } from '@openrun/database';
import { describeError } from '@openrun/telemetry';
import { NotYet, PermanentFailure } from './job-definition.js';
import type { Job, JobNote, JobState } from './job.entity.js';

const HISTORY_LENGTH = 30;
const MAX_BACKOFF_MS = 3_600_000;
const OUTAGE_DELAY_MS = 1000;

export interface Transition extends Pick<Job, 'failures' | 'history'> {
  state: JobState;
  /** Null when the job will not run again by itself. */
  delayMs: number | null;
}

interface Policy {
  maxFailures: number;
  backoffMs: number;
}

type Before = Pick<Job, 'failures' | 'history'>;

export function afterSuccess({ failures, history }: Before): Transition {
  return { state: 'SENT', failures, history, delayMs: null };
}

export function afterError(job: Before, error: unknown, policy: Policy): Transition {
  // Our own outage, or a provider that asks for patience, is not the job's fault.
  if (error instanceof NotYet || isUnavailable(error)) {
    const delayMs = error instanceof NotYet ? error.delayMs : OUTAGE_DELAY_MS;
    return {
      state: 'PENDING',
      failures: job.failures,
      history: noted(job, 'postponed', describeError(error)),
      delayMs,
    };
  }
  return afterFailure(job, error, error instanceof PermanentFailure, policy);
}

export function afterFailure(job: Before, error: unknown, permanent: boolean, policy: Policy): Transition {
  const failures = job.failures + 1;
  const history = noted(job, 'failed', describeError(error));
  if (permanent || failures >= policy.maxFailures)
    return { state: 'DEAD_LETTER', failures, history, delayMs: null };

  // Jitter keeps the jobs that failed together from returning together.
  const ceiling = Math.min(MAX_BACKOFF_MS, policy.backoffMs * 2 ** (failures - 1));
  return { state: 'FAILED', failures, history, delayMs: ceiling * (0.5 + Math.random() / 2) };
}

/** A run of postponements keeps only its latest, so that it cannot push the failures out. */
export function noted({ history }: Before, outcome: JobNote['outcome'], error: string): JobNote[] {
  const kept =
    outcome === 'postponed' && history.at(-1)?.outcome === outcome ? history.slice(0, -1) : history;
  return [...kept, { at: new Date().toISOString(), outcome, error: error.slice(0, 1000) }].slice(
    -HISTORY_LENGTH,
  );
}
