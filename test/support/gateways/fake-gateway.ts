import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Reply {
  status: number;
  body: unknown;
}

export interface Call {
  operation: 'create' | 'find' | 'charge' | 'void' | 'refund';
  paymentKey?: string;
  idempotencyKey?: string;
  carryOut(): Reply;
}

export interface Session {
  orderId: string;
  amount: number;
  currency: string;
  paymentKey?: string;
}

/** What the gateway itself has on record for a key. */
export interface Books {
  charged: number;
  refunds: number[];
}

/** A gateway as the contract suite sees it: the buyer's side of its widget, and its books. */
export interface GatewayUnderTest {
  settings: Record<string, string>;
  authorise(session: Session, how?: 'declined' | 'answer lost'): string;
  books(paymentKey: string): Books | Promise<Books>;
}

interface Fault {
  /** The call waits for this on its way in. */
  before?: () => Promise<unknown>;
  /** The call never arrives. */
  dropped?: boolean;
  /** An answer from in front of the idempotency keys, such as a rate limiter's. */
  turnedAway?: Reply;
  /** The gateway's answer, which it keeps under the idempotency key. */
  reply?: Reply;
  /** With `reply`: the call takes effect regardless. */
  carriedOut?: boolean;
  /** The call has taken effect, and its answer waits for this. */
  after?: () => Promise<unknown>;
  lost?: boolean;
}

const BAD_GATEWAY: Reply = { status: 502, body: '<html>Bad Gateway</html>' };

/** A place where calls wait until the test lets them through. */
export function gate() {
  let open!: () => void;
  let arrive!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  const reached = new Promise<void>((resolve) => (arrive = resolve));
  return { open, reached, wait: () => (arrive(), opened) };
}

/** What the two fakes share: a loopback server, idempotency keys, and the ways in which a call goes wrong. */
export abstract class FakeGateway implements GatewayUnderTest {
  readonly calls: Call[] = [];
  private readonly faults = new Map<string, Fault[]>();
  private readonly replies = new Map<string, Reply | 'running'>();
  private readonly server = createServer((request, response) => void this.serve(request, response));

  abstract readonly settings: Record<string, string>;
  abstract authorise(session: Session, how?: 'declined' | 'answer lost'): string;
  abstract books(paymentKey: string): Books;
  /** Tells a shop of the payment's present state. */
  abstract notify(shop: { url: string }, paymentKey: string): Promise<Response>;
  /** The answer to a refund that cannot be made now, and to one that never can. */
  abstract readonly refusals: { transient: Reply; permanent: Reply };
  protected abstract readonly keyInUse: Reply;
  protected abstract route(request: IncomingMessage, body: string): Call | Reply;

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return this;
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  get url() {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Each fault spoils one call, in turn. */
  spoil(operation: Call['operation'], paymentKey: string, ...faults: Fault[]) {
    this.faults.set(`${operation} ${paymentKey}`, faults);
  }

  callsTo(operation: Call['operation'], paymentKey: string) {
    return this.calls.filter((call) => call.operation === operation && call.paymentKey === paymentKey);
  }

  /** As Stripe may after 24 hours, and Toss after 15 days. */
  forgetIdempotencyKeys() {
    this.replies.clear();
  }

  private async serve(request: IncomingMessage, response: ServerResponse) {
    const call = this.route(request, await text(request));
    const { status, body } = 'carryOut' in call ? await this.answer(call) : call;
    const isPage = typeof body === 'string';
    response.writeHead(status, { 'content-type': isPage ? 'text/html' : 'application/json' });
    response.end(isPage ? body : JSON.stringify(body, null, 2));
  }

  private async answer(call: Call): Promise<Reply> {
    this.calls.push(call);
    const fault = this.faults.get(`${call.operation} ${call.paymentKey}`)?.shift() ?? {};
    await fault.before?.();
    if (fault.dropped) return BAD_GATEWAY;
    if (fault.turnedAway) return fault.turnedAway;

    const key = call.idempotencyKey;
    const earlier = key && this.replies.get(key);
    if (earlier) return earlier === 'running' ? this.keyInUse : earlier;
    if (key) this.replies.set(key, 'running');
    if (fault.carriedOut) call.carryOut();
    const reply = structuredClone(fault.reply ?? call.carryOut());
    await fault.after?.();
    if (key) this.replies.set(key, reply);
    return fault.lost ? BAD_GATEWAY : reply;
  }
}
