import { Injectable } from '@nestjs/common';
import { Transactions, type Outcome, type Transaction } from '@openrun/database';
import { IdempotencyKeys, notFound, Problem, type Caller, type IdempotentRequest } from '@openrun/http';
import type { Traced } from '@openrun/telemetry';
import { Conversation, Message, Room } from './chat.entities.js';
import { CustomerWrote, StaffReplied } from './chat.events.js';
import { findMessages } from './chat.store.js';
import { Feed } from './feed.js';
import { admits, append, messageIdOf, type MessageKey } from './room.js';

interface SendMessage extends Traced {
  roomId: string;
  caller: Caller;
  text: string;
  request: IdempotentRequest | undefined;
}

@Injectable()
export class SendMessages {
  private readonly group = this.transactions.group<SendMessage, Message>('chat', (tx, commands) =>
    this.sendAll(tx, commands),
  );

  constructor(
    private readonly transactions: Transactions,
    private readonly feed: Feed,
  ) {}

  send(command: SendMessage): Promise<Message> {
    return this.group.submit(command);
  }

  private async sendAll(tx: Transaction, commands: SendMessage[]): Promise<Outcome<Message>[]> {
    const rooms = await tx.lock(
      Room,
      commands.map(({ roomId }) => roomId),
    );
    const stored = await tx.find(Conversation, rooms.keys());
    const awaitingSince = new Map(
      stored.map((conversation) => [conversation.id, conversation.awaitingSince]),
    );
    const keys = await IdempotencyKeys.load(
      tx,
      commands.flatMap(({ request }) => request ?? []),
    );
    const now = new Date();
    const sent: Message[] = [];
    const repeated: MessageKey[] = [];
    const conversations = new Map<string, Conversation>();

    const decisions = commands.map((command): MessageKey | Problem => {
      const { roomId, caller, text, request } = command;
      const room = rooms.get(roomId);
      if (!admits(room, caller)) return notFound('room');
      const earlier = request && keys.recall(request);
      if (earlier instanceof Problem) return earlier;
      if (earlier) {
        repeated.push({ roomId, seq: Number(earlier) });
        return repeated.at(-1)!;
      }

      const byStaff = caller.role === 'staff';
      const staffId = byStaff ? caller.id : null;
      const message = append(room, {
        sender: caller.role,
        staffId,
        text,
        step: null,
        detail: null,
        createdAt: now,
      });
      const { seq } = message;
      sent.push(message);
      if (request) keys.remember(request, String(seq));

      const since = byStaff ? null : (awaitingSince.get(roomId) ?? now);
      awaitingSince.set(roomId, since);
      conversations.set(roomId, {
        id: roomId,
        lastWrittenSeq: seq,
        lastWrittenAt: now,
        awaitingSince: since,
      });

      const data = {
        roomId,
        orderId: roomId,
        customerId: room.customerId,
        messageId: messageIdOf(message),
        seq,
      };
      tx.publish(byStaff ? StaffReplied : CustomerWrote, data, command);
      return message;
    });

    const changed = [...conversations.keys()].map((id) => rooms.get(id)!);
    await tx.upsert(Room, changed, ['lastSeq', 'lastActivityAt', 'customerReadSeq', 'staffReadSeq']);
    await tx.upsert(
      Conversation,
      [...conversations.values()],
      ['lastWrittenSeq', 'lastWrittenAt', 'awaitingSince'],
    );
    await tx.insert(Message, sent);
    await keys.save();
    const messages = [...sent, ...(await findMessages(tx, repeated))];
    await this.feed.add(tx, conversations.keys(), { inInbox: true });

    const byId = new Map(messages.map((message) => [messageIdOf(message), message]));
    return decisions.map((decision) =>
      decision instanceof Problem ? decision : byId.get(messageIdOf(decision))!,
    );
  }
}
