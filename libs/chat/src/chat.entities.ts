import { Column, Entity, PrimaryColumn } from 'typeorm';

export const SENDERS = ['customer', 'staff', 'system'] as const;

/** A room is all that a placed order costs here, so what only staff search by is in `Conversation`. */
@Entity('chat_rooms')
export class Room {
  /** The order's id, so an order cannot have two. */
  @PrimaryColumn('varchar') id!: string;
  @Column('varchar') customerId!: string;
  /** The room's lock guards it, so its messages commit in the order of their numbers. */
  @Column('int') lastSeq!: number;
  @Column('int') customerReadSeq!: number;
  @Column('int') staffReadSeq!: number;
  @Column('datetime') lastActivityAt!: Date;
  @Column('datetime') createdAt!: Date;
}

/** Stored from `seq` 2 on. The first always says that the order was placed, and follows from the room. */
@Entity('chat_messages')
export class Message {
  @PrimaryColumn('varchar') roomId!: string;
  @PrimaryColumn('int') seq!: number;
  @Column('varchar') sender!: (typeof SENDERS)[number];
  @Column('varchar', { nullable: true }) staffId!: string | null;
  /** Null in a system message, and once erased. */
  @Column('text', { nullable: true }) text!: string | null;
  /** In a system message, the type of the order's event. */
  @Column('varchar', { nullable: true }) step!: string | null;
  @Column('simple-json', { nullable: true }) detail!: Record<string, unknown> | null;
  @Column('datetime') createdAt!: Date;
}

/** A room in which a person has written. The room's lock guards it. */
@Entity('chat_conversations')
export class Conversation {
  @PrimaryColumn('varchar') id!: string;
  @Column('int') lastWrittenSeq!: number;
  @Column('datetime') lastWrittenAt!: Date;
  /** When the customer sent the first message that staff have not answered. */
  @Column('datetime', { nullable: true }) awaitingSince!: Date | null;
}

/** The rooms that one transaction changed. */
@Entity('chat_feed')
export class FeedEntry {
  @PrimaryColumn('bigint') position!: number;
  @Column('simple-json') roomIds!: string[];
  /** Whether the change shows in the staff inbox. */
  @Column('boolean') inInbox!: boolean;
  @Column('datetime') createdAt!: Date;
}
