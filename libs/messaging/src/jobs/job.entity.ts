import { Column, Entity, PrimaryColumn } from 'typeorm';

export const JOB_STATES = ['PENDING', 'PROCESSING', 'SENT', 'FAILED', 'DEAD_LETTER', 'DISCARDED'] as const;

export type JobState = (typeof JOB_STATES)[number];

/** A run that did not finish the job. Only `failed` counts towards the limit of failures. */
export interface JobNote {
  at: string;
  outcome: 'failed' | 'postponed' | 'interrupted';
  error: string;
}

@Entity('jobs')
export class Job {
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') kind!: string;
  @Column('varchar') state!: JobState;
  @Column('simple-json') payload!: unknown;
  @Column('varchar', { nullable: true }) serialKey!: string | null;
  /** The serial key while the job runs. A unique index keeps a second job with that key from starting. */
  @Column('varchar', { nullable: true }) runningKey!: string | null;
  /** Rises with each claim, and so fences a worker that outlived its lease. */
  @Column('int') runs!: number;
  @Column('int') failures!: number;
  @Column('simple-json') history!: JobNote[];
  @Column('varchar', { nullable: true }) traceparent!: string | null;
  /** When a worker may next claim it: for a running job, the end of its lease. Null once nothing more will happen. */
  @Column('datetime', { nullable: true }) dueAt!: Date | null;
  @Column('datetime') createdAt!: Date;
  @Column('datetime') updatedAt!: Date;
}
