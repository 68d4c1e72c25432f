import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { AfterCommit, databaseTime, Routines, type EventOf, type Transaction } from '@openrun/database';
import { MessagingSettings } from '../messaging.settings.js';
import { Quiet } from '../quiet.js';
import type { JobDefinition } from './job-definition.js';
import { JobWorker, type JobHandler } from './job-worker.js';
import { Job } from './job.entity.js';
import { Jobs, JobsDue } from './jobs.js';
import { JobsStore } from './jobs.store.js';

/** One worker for each kind of job, so that a stuck provider delays only its own. */
@Injectable()
export class JobRunner implements OnModuleDestroy {
  private readonly workers = new Map<string, JobWorker>();
  private readonly quiet = new Quiet(4);
  private readonly poll = this.routines.create('jobs', 'job poll', () => this.wakeThoseDue());

  constructor(
    private readonly store: JobsStore,
    private readonly jobs: Jobs,
    private readonly routines: Routines,
    private readonly settings: MessagingSettings,
  ) {}

  /** Call from a provider's constructor. */
  handle<Payload>(definition: JobDefinition<Payload>, handler: JobHandler<NoInfer<Payload>>): void {
    if (this.workers.has(definition.kind))
      throw new Error(`Jobs of kind ${definition.kind} have two handlers.`);
    const worker = new JobWorker(
      definition,
      handler,
      this.store,
      this.settings.JOB_BACKOFF_MS,
      this.routines,
    );
    this.workers.set(definition.kind, worker);
  }

  get kinds(): string[] {
    return [...this.workers].filter(([, { definition }]) => !definition.unlisted).map(([kind]) => kind);
  }

  /** Gives up failed jobs and dead letters for good. Returns those that it changed. */
  async discard(tx: Transaction, ids: string[]): Promise<Job[]> {
    const jobs = await this.jobs.lockFailures(tx, ids);
    for (const { id, kind, payload } of jobs)
      await this.workers.get(kind)?.handler.discard?.(tx, payload, id);
    const discarded = jobs.map((job): Job => ({
      ...job,
      state: 'DISCARDED',
      dueAt: null,
      updatedAt: databaseTime(),
    }));
    await tx.upsert(Job, discarded, ['state', 'dueAt', 'updatedAt']);
    return jobs;
  }

  /** Finds retries, expired leases, and jobs that another instance added. */
  @Interval(250)
  tick(): void {
    if (this.quiet.isTimeToLook()) this.poll.wake();
  }

  @AfterCommit(JobsDue)
  onDue(events: EventOf<typeof JobsDue>[]): void {
    this.quiet.found();
    for (const { data } of events) this.workers.get(data.kind)?.routine.wake();
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([...this.workers.values()].map((worker) => worker.stop()));
  }

  private async wakeThoseDue(): Promise<void> {
    const kinds = await this.store.kindsDue([...this.workers.keys()]);
    if (kinds.length > 0) this.quiet.found();
    for (const kind of kinds) this.workers.get(kind)!.routine.wake();
  }
}
