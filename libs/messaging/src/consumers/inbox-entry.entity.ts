import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('inbox')
export class InboxEntry {
  @PrimaryColumn('varchar') consumer!: string;
  @PrimaryColumn('varchar') eventId!: string;
  @Column('datetime') handledAt!: Date;
}
