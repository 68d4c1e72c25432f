import { Column, Entity, PrimaryColumn } from 'typeorm';

export const ACTIONS = ['retry', 'discard', 'retry_due'] as const;

/** What an operator did to one job. It is written in the transaction that does it, and outlives the job. */
@Entity('failure_actions')
export class FailureAction {
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') action!: (typeof ACTIONS)[number];
  @Column('varchar') jobId!: string;
  @Column('varchar') kind!: string;
  /** A staff token's subject, or the operating system's user who ran the command. */
  @Column('varchar') actor!: string;
  @Column('varchar') via!: 'api' | 'cli';
  @Column('varchar', { nullable: true }) reason!: string | null;
  @Column('datetime') createdAt!: Date;
}

export type Operator = Pick<FailureAction, 'actor' | 'via'>;
