import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('inbox')
export class InboxEntry {
  @PrimaryColumn('varchar') eventId!: string;
  @PrimaryColumn('varchar') consumer!: string;
  @Column('datetime') handledAt!: Date;
}
