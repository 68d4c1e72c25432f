import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { Injectable } from '@nestjs/common';
import { Interval } from '@nestjs/schedule';
import { Unavailable } from '@openrun/database';
import type { FastifyReply } from 'fastify';
import { HttpSettings } from './http.settings.js';

/** A reader this far behind is dropped. It can reconnect and catch up from storage. */
const MAX_UNSENT_BYTES = 1024 * 1024;

/** A token is checked only when a stream opens, so no stream lasts much longer than a token does. */
const MAX_AGE_MS = 15 * 60_000;

/** One client's server-sent events. */
export class LiveStream {
  readonly openedAt = Date.now();

  constructor(private readonly response: ServerResponse) {}

  get closed(): boolean {
    return this.response.destroyed || this.response.writableEnded;
  }

  send(event: string, data: unknown, id?: string | number): void {
    this.write(`${id === undefined ? '' : `id: ${id}\n`}event: ${event}\ndata: ${JSON.stringify(data)}\n\n`);
  }

  /** Keeps proxies from closing a quiet stream. */
  ping(): void {
    this.write(':\n\n');
  }

  onClose(listener: () => void): void {
    if (this.response.closed) queueMicrotask(listener);
    else this.response.once('close', listener);
  }

  close(): void {
    if (this.response.writableNeedDrain) this.response.destroy();
    else this.response.end();
  }

  private write(chunk: string): void {
    if (this.closed) return;
    if (this.response.writableLength > MAX_UNSENT_BYTES) this.response.destroy();
    else this.response.write(chunk);
  }
}

@Injectable()
export class LiveStreams {
  private readonly streams = new Set<LiveStream>();

  constructor(private readonly settings: HttpSettings) {}

  /** Takes over the reply of a route that has `@Res()`. Do whatever may refuse the request first. */
  open(reply: FastifyReply): LiveStream {
    if (this.streams.size >= this.settings.LIVE_STREAMS_MAX)
      throw new Unavailable('Too many live streams are open.');
    reply.hijack();
    reply.raw.writeHead(200, {
      ...(reply.getHeaders() as OutgoingHttpHeaders),
      'content-type': 'text/event-stream',
      'cache-control': 'no-store',
      connection: 'close',
      'x-accel-buffering': 'no',
    });
    const stream = new LiveStream(reply.raw);
    this.streams.add(stream);
    stream.onClose(() => this.streams.delete(stream));
    stream.ping();
    return stream;
  }

  @Interval(15_000)
  tend(): void {
    for (const stream of this.streams) {
      if (Date.now() - stream.openedAt > MAX_AGE_MS) stream.close();
      else stream.ping();
    }
  }

  closeAll(): void {
    for (const stream of this.streams) stream.close();
  }
}
