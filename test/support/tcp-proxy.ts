import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

/** One connection through the proxy. */
export interface Link {
  cut: () => void;
  /** Passes this request on, and cuts the connection when the server's answer begins or `isWhole`. Resolves at the cut. */
  loseAnswer(isWhole?: (answer: Buffer) => boolean): Promise<void>;
}

/** Stands on loopback between a client and a local server, and fails as a network does. */
export class TcpProxy {
  /** Sees each chunk on its way to the server. */
  onRequest?: (chunk: Buffer, link: Link) => void;
  private state: 'up' | 'down' | 'frozen' = 'up';
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer({ noDelay: true }, (client) => this.link(client));

  private constructor(public targetPort: number) {}

  static async start(targetPort = 0) {
    const proxy = new TcpProxy(targetPort);
    await once(proxy.server.listen(0, '127.0.0.1'), 'listening');
    return proxy;
  }

  get port() {
    return (this.server.address() as AddressInfo).port;
  }

  /** The URL, changed to go through the proxy. */
  through(url: string) {
    return Object.assign(new URL(url), { hostname: '127.0.0.1', port: this.port }).href;
  }

  /** Resets every connection, and each new one, until `up`. */
  down() {
    this.state = 'down';
    this.cut();
  }

  /** Connections stay open and carry nothing, until `up`. */
  freeze() {
    this.state = 'frozen';
    for (const socket of this.sockets) socket.pause();
  }

  up() {
    this.state = 'up';
    for (const socket of this.sockets) socket.resume();
  }

  cut() {
    for (const socket of this.sockets) socket.destroy();
  }

  async close() {
    this.down();
    await once(this.server.close(), 'close');
  }

  private link(client: Socket) {
    if (this.state === 'down') return void client.resetAndDestroy();
    const server = connect({ port: this.targetPort, host: '127.0.0.1', noDelay: true });
    let onAnswer = (chunk: Buffer): unknown => client.write(chunk);
    const link: Link = {
      cut: () => [client, server].forEach((socket) => socket.destroy()),
      loseAnswer: (isWhole = () => true) =>
        new Promise((resolve) => {
          const lost: Buffer[] = [];
          onAnswer = (chunk) => (lost.push(chunk), isWhole(Buffer.concat(lost)) && resolve(link.cut()));
        }),
    };
    client.on('data', (chunk) => {
      this.onRequest?.(chunk, link);
      if (!server.destroyed) server.write(chunk);
    });
    server.on('data', (chunk) => onAnswer(chunk));

    for (const [socket, other] of [
      [client, server],
      [server, client],
    ]) {
      this.sockets.add(socket);
      if (this.state === 'frozen') socket.pause();
      socket.on('error', link.cut).on('close', () => {
        this.sockets.delete(socket);
        other.end();
      });
    }
  }
}

/** For MySQL's answers to a trip of writes, one packet each: an error, or the COMMIT's OK with no more to follow. */
export function endsTheTrip(answer: Buffer) {
  let last = answer.subarray(0, 0);
  for (let at = 0; at + 4 <= answer.length; at += 4 + answer.readUIntLE(at, 3))
    last = answer.subarray(at + 4);
  const MORE_RESULTS = 0x08;
  return (
    last[0] === 0xff || (last.length >= 7 && last[1] === 0 && last[2] === 0 && !(last[3]! & MORE_RESULTS))
  );
}
