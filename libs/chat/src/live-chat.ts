import { Injectable } from '@nestjs/common';
import { Database, groupBy, Routines } from '@openrun/database';
import { LiveStreams, Problem, type LiveStream } from '@openrun/http';
import type { FastifyReply } from 'fastify';
import type { Message, Room } from './chat.entities.js';
import { findMessages } from './chat.store.js';
import { toMessageView } from './chat.views.js';
import { Feed } from './feed.js';
import type { Reader } from './reader.js';
import { OPENING_SEQ, openingMessage } from './room.js';
import { WatchersByKey, type Watcher } from './watchers.js';

const POLL_MS = 50;
const ENTRIES_PER_POLL = 200;
const WATCHERS_PER_POLL = 200;
const MESSAGES_PER_WATCHER = 25;

/** Keeps one customer from taking every stream that the instance allows. */
const MAX_STREAMS_PER_CUSTOMER = 20;

/**
 * Follows the feed once for all the streams of this instance. The feed only says where to look: a watcher is always
 * sent the stored messages after its last one, so catching up and keeping up are the same thing and leave no gap.
 */
@Injectable()
export class LiveChat {
  private readonly byRoom = new WatchersByKey();
  private readonly byCustomer = new WatchersByKey();
  private readonly behind = new Set<Watcher>();
  private readonly inboxStreams = new Set<LiveStream>();
  private readonly newInboxStreams = new Set<LiveStream>();
  private readonly routine = this.routines.create('api', 'live chat', () => this.poll());
  /** These two are unset while nobody watches. */
  private timer: NodeJS.Timeout | undefined;
  private position: number | undefined;

  constructor(
    private readonly database: Database,
    private readonly feed: Feed,
    private readonly streams: LiveStreams,
    private readonly routines: Routines,
  ) {}

  watchRoom(reply: FastifyReply, room: Room, reader: Reader, afterSeq: number): void {
    if (this.byCustomer.get(reader.id).size >= MAX_STREAMS_PER_CUSTOMER) {
      const detail = `You have ${MAX_STREAMS_PER_CUSTOMER} chat streams open. Close one first.`;
      throw new Problem(429, 'too_many_streams', detail, { retryAfter: 5 });
    }
    const watcher = { stream: this.streams.open(reply), reader, roomId: room.id, sentSeq: afterSeq };
    if (afterSeq < OPENING_SEQ) deliver(watcher, openingMessage(room));
    this.byRoom.add(room.id, watcher);
    if (reader.role === 'customer') this.byCustomer.add(reader.id, watcher);
    // The feed may have moved on since the room was read.
    this.behind.add(watcher);
    this.keepPolling();
  }

  watchInbox(reply: FastifyReply): void {
    const stream = this.streams.open(reply);
    this.inboxStreams.add(stream);
    this.newInboxStreams.add(stream);
    stream.onClose(() => this.inboxStreams.delete(stream));
    this.keepPolling();
  }

  private keepPolling(): void {
    this.timer ??= setInterval(() => this.routine.wake(), POLL_MS).unref();
  }

  private async poll(): Promise<boolean> {
    if (this.byRoom.size + this.inboxStreams.size === 0) {
      clearInterval(this.timer);
      this.timer = this.position = undefined;
      this.behind.clear();
      this.newInboxStreams.clear();
      return false;
    }
    const moreEntries = await this.followFeed();
    const moreMessages = await this.catchUp();
    return moreEntries || moreMessages;
  }

  private async followFeed(): Promise<boolean> {
    this.position ??= await this.feed.head();
    const entries = await this.feed.after(this.position, ENTRIES_PER_POLL);
    for (const { position, roomIds } of entries) {
      for (const roomId of roomIds) for (const watcher of this.byRoom.get(roomId)) this.behind.add(watcher);
      this.position = position;
    }

    const roomIds = [...new Set(entries.flatMap((entry) => (entry.inInbox ? entry.roomIds : [])))];
    for (const stream of roomIds.length > 0 ? this.inboxStreams : this.newInboxStreams)
      stream.send('inbox', { roomIds });
    this.newInboxStreams.clear();
    return entries.length === ENTRIES_PER_POLL;
  }

  private async catchUp(): Promise<boolean> {
    const watchers = [...this.behind].slice(0, WATCHERS_PER_POLL);
    let more = this.behind.size > watchers.length;
    const starts = watchers.map(({ roomId, sentSeq }) => ({ roomId, seq: sentSeq + 1 }));
    const found = await findMessages(this.database, starts, MESSAGES_PER_WATCHER);
    const messages = groupBy(found, ({ roomId }) => roomId);

    for (const watcher of watchers) {
      this.behind.delete(watcher);
      const lastAsked = watcher.sentSeq + MESSAGES_PER_WATCHER;
      for (const message of messages.get(watcher.roomId) ?? [])
        if (message.seq === watcher.sentSeq + 1 && message.seq <= lastAsked) deliver(watcher, message);
      if (watcher.sentSeq === lastAsked && !watcher.stream.closed) {
        this.behind.add(watcher);
        more = true;
      }
    }
    return more;
  }
}

function deliver(watcher: Watcher, message: Message): void {
  watcher.stream.send('message', toMessageView(message, watcher.reader), message.seq);
  watcher.sentSeq = message.seq;
}
