import { Injectable } from '@nestjs/common';
import { groupBy, Transactions, type Transaction } from '@openrun/database';
import type { Traced } from '@openrun/telemetry';
import type { Verdict } from '../channels/channel.js';
import type { Delivery } from '../notice.entities.js';
import { NotificationSettings } from '../notifications.settings.js';
import { lockDeliveries, saveDeliveries } from './save-deliveries.js';

interface Report extends Traced {
  jobId: string;
  /** By notice id. */
  verdicts: Map<string, Verdict>;
}

@Injectable()
export class RecordVerdicts {
  private readonly reports = this.transactions.group('record notices', (tx, reports: Report[]) =>
    this.recordAll(tx, reports),
  );

  constructor(
    private readonly transactions: Transactions,
    private readonly settings: NotificationSettings,
  ) {}

  /** Resolves to the deliveries as they now are. */
  record(report: Report): Promise<Delivery[]> {
    return this.reports.submit(report);
  }

  private async recordAll(tx: Transaction, reports: Report[]): Promise<Delivery[][]> {
    const locked = await lockDeliveries(
      tx,
      reports.flatMap(({ verdicts }) => [...verdicts.keys()]),
    );
    const verdictsOf = new Map(reports.map(({ jobId, verdicts }) => [jobId, verdicts]));
    const changes = locked.flatMap((before) => {
      const verdict = verdictsOf.get(before.jobId!)?.get(before.noticeId);
      return verdict
        ? { before, after: afterVerdict(before, verdict, this.settings.NOTICE_ATTEMPTS_MAX) }
        : [];
    });
    await saveDeliveries(
      tx,
      changes.map(({ before }) => before),
      changes.map(({ after }) => after),
    );

    const changesOf = groupBy(changes, ({ before }) => before.jobId);
    return reports.map(({ jobId }) => changesOf.get(jobId)?.map(({ after }) => after) ?? []);
  }
}

function afterVerdict(delivery: Delivery, verdict: Verdict, maxAttempts: number): Delivery {
  const attempts = delivery.attempts + (verdict.status === 'skipped' ? 0 : 1);
  if (verdict.status === 'sent') return { ...delivery, ...verdict, attempts, cause: null, jobId: null };
  const cause = verdict.cause.slice(0, 500);
  if (verdict.status !== 'retrying')
    return { ...delivery, status: verdict.status, attempts, cause, jobId: null };
  // A dead letter that staff retry gets as many attempts again.
  return { ...delivery, status: attempts % maxAttempts === 0 ? 'failed' : 'retrying', attempts, cause };
}
