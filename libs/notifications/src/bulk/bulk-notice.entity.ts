import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { ChannelName } from '../notice.entities.js';

/** Its figures are counters, so that showing progress costs the same for any audience. */
@Entity('bulk_notices')
export class BulkNotice {
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') title!: string;
  @Column('text') text!: string;
  /** Null when staff listed the customers. */
  @Column('varchar', { nullable: true }) productId!: string | null;
  @Column('simple-json') channels!: ChannelName[];
  @Column('varchar') staffId!: string;
  /** The last buyer who has the notice, and null once everyone has. */
  @Column('varchar', { nullable: true }) reached!: string | null;
  @Column('int') recipients!: number;
  @Column('int') pending!: number;
  @Column('int') sent!: number;
  @Column('int') failed!: number;
  @Column('int') skipped!: number;
  @Column('datetime', { nullable: true }) cancelledAt!: Date | null;
  @Column('datetime') createdAt!: Date;
}
