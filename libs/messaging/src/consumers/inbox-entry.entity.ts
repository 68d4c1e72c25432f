import { Column, Entity, PrimaryColumn } from 'typeorm';

/** The events that a consumer has applied, of those whose ids differ only in their last hex digit. */
@Entity('inbox')
export class InboxEntry {
  @PrimaryColumn('varchar') stem!: string;
  @PrimaryColumn('varchar') consumer!: string;
  /** A bit for each event. Adding one twice carries, and the table's CHECK then finds fewer bits than events. */
  @Column('int') marks!: number;
  @Column('int') eventCount!: number;
  @Column('datetime') handledAt!: Date;
}

/** Another producer's id may end in anything. It is then a stem by itself, with a bit that no digit has. */
export function placeOf(eventId: string): { stem: string; mark: number } {
  const digit = '0123456789abcdef'.indexOf(eventId.at(-1)!);
  return digit === -1 ? { stem: eventId, mark: 1 << 16 } : { stem: eventId.slice(0, -1), mark: 1 << digit };
}
