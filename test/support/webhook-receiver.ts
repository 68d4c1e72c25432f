import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Received {
  path: string;
  headers: Record<string, string>;
  body: string;
}

/** An HTTP server on loopback that keeps what it is sent. It answers 204 until `answer` is replaced. */
export class WebhookReceiver {
  readonly received: Received[] = [];
  connections = 0;
  answer: (response: ServerResponse) => unknown = (response) => response.writeHead(204).end();

  private readonly server = createServer((request, response) => {
    text(request).then(
      (body) => {
        this.received.push({ path: request.url!, headers: request.headers as Received['headers'], body });
        this.answer(response);
      },
      () => response.destroy(),
    );
  }).on('connection', () => (this.connections += 1));

  static async start() {
    const receiver = new WebhookReceiver();
    await once(receiver.server.listen(0, '127.0.0.1'), 'listening');
    return receiver;
  }

  get port() {
    return (this.server.address() as AddressInfo).port;
  }

  get url() {
    return `http://127.0.0.1:${this.port}/hook`;
  }

  answerWith(status: number, headers = {}) {
    this.answer = (response) => response.writeHead(status, headers).end();
  }

  close() {
    this.server.close().closeAllConnections();
  }
}
