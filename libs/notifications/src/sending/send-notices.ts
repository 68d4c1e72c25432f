import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '@openrun/database';
import { Accounts } from '@openrun/identity';
import { JobRunner, NotYet, PermanentFailure, type RunningJob } from '@openrun/messaging';
import { describeError } from '@openrun/telemetry';
import { Counter } from 'prom-client';
import type { Message, Verdict } from '../channels/channel.js';
import { RenderNotices } from '../kinds/render-notices.js';
import { Delivery, Notice } from '../notice.entities.js';
import { Lanes, type Batch, type Lane } from './lanes.js';
import { RecordVerdicts } from './record-verdicts.js';
import { lockDeliveries, saveDeliveries } from './save-deliveries.js';

const UNREACHABLE: Verdict = {
  status: 'skipped',
  cause: 'The customer can no longer be reached on this channel.',
};
const CANCELLED: Verdict = { status: 'skipped', cause: 'Staff cancelled the bulk notice.' };

const attempts = new Counter({
  name: 'openrun_notice_attempts_total',
  help: 'Attempts to send a notice, by channel and by the status that they led to.',
  labelNames: ['channel', 'status'],
});

/** The one way out, for every kind and channel: load, render, send, record. No connection is held while it sends. */
@Injectable()
export class SendNotices {
  constructor(
    private readonly database: Database,
    private readonly accounts: Accounts,
    private readonly renderer: RenderNotices,
    private readonly records: RecordVerdicts,
    lanes: Lanes,
    runner: JobRunner,
  ) {
    for (const lane of lanes.all) {
      runner.handle(lane.job, {
        run: (job) => this.run(lane, job),
        discard: (tx, batch, jobId) => this.giveUp(tx, batch, jobId),
      });
    }
  }

  private async run(lane: Lane, job: RunningJob<Batch>): Promise<void> {
    const { name, configured } = lane.channel;
    if (!configured) throw new Error(`This instance has no settings for the ${name} channel.`);
    const { messages, verdicts } = await this.prepare(lane, job);
    const answers = await this.send(lane, [...messages.values()], job);
    for (const [index, noticeId] of [...messages.keys()].entries()) verdicts.set(noticeId, answers[index]!);

    const recorded = await this.records.record({ jobId: job.id, verdicts });
    for (const { channel, status } of recorded) attempts.inc({ channel, status });
    const unsent = recorded.filter(({ jobId }) => jobId !== null);
    if (unsent.length === 0) return;
    const summary = `${unsent.length} of ${recorded.length} not sent. ${unsent[0]!.cause}`;
    throw unsent.some(({ status }) => status === 'retrying')
      ? new Error(summary)
      : new PermanentFailure(summary);
  }

  /** For each notice that the job still owes, either a message or the reason for none. */
  private async prepare(
    { channel, bulk }: Lane,
    { id, payload }: RunningJob<Batch>,
  ): Promise<{ messages: Map<string, Message>; verdicts: Map<string, Verdict> }> {
    const owed = (await this.database.find(Delivery, payload.noticeIds)).filter(({ jobId }) => jobId === id);
    const resends = new Map(owed.map((delivery) => [delivery.noticeId, delivery.resends]));
    const notices = await this.database.find(Notice, resends.keys());
    const contacts = await this.accounts.contactsOf(
      this.database,
      notices.flatMap(({ customerId }) => customerId ?? []),
    );
    const { render, bulks } = await this.renderer.load(notices);

    const messages = new Map<string, Message>();
    const verdicts = new Map<string, Verdict>();
    for (const notice of notices) {
      const { id: noticeId, type } = notice;
      const contact = contacts.get(notice.customerId!);
      const to = channel.addressOf(contact, type);
      if (bulk && bulks.get(notice.bulkId!)!.cancelledAt) verdicts.set(noticeId, CANCELLED);
      else if (!contact || !to) verdicts.set(noticeId, UNREACHABLE);
      else {
        const { locale } = contact;
        messages.set(noticeId, {
          key: `${noticeId}.${resends.get(noticeId)}`,
          to,
          type,
          locale,
          ...render(notice, locale),
        });
      }
    }
    return { messages, verdicts };
  }

  private async send(
    { channel, pace }: Lane,
    messages: Message[],
    job: RunningJob<Batch>,
  ): Promise<Verdict[]> {
    if (messages.length === 0) return [];
    await pace?.turn(job.signal, messages.length);
    try {
      return await channel.send(messages, job);
    } catch (error) {
      if (error instanceof NotYet) throw error;
      const status = error instanceof PermanentFailure ? 'failed' : 'retrying';
      const cause = describeError(error).replace(/^(Error|PermanentFailure): /, '');
      return messages.map(() => ({ status, cause }));
    }
  }

  private async giveUp(tx: Transaction, { noticeIds }: Batch, id: string): Promise<void> {
    const owed = (await lockDeliveries(tx, noticeIds)).filter(({ jobId }) => jobId === id);
    await saveDeliveries(
      tx,
      owed,
      owed.map((delivery) => ({ ...delivery, status: 'failed', jobId: null })),
    );
  }
}
