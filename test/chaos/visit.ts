import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { signToken, type Shop } from '../support/index.js';
import type { OrderRecord } from './order-record.js';
import type { Random } from './random.js';
import type { Slot } from './site.js';

type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';

export interface Reply {
  status: number;
  body: any;
  /** The `code` of a refusal. */
  refusal?: string;
  /** An earlier try got no answer, so a copy of the request may still be on its way. */
  repeated: boolean;
}

/** Two lists of rows that must be equal but for their order. */
export interface Comparison {
  name: string;
  recorded: unknown[][];
  /** SQL for what the shop, or the sandbox gateway, holds. */
  found: string;
}

/** One part of the shop: what a visitor does there, and what must be true of it at the end. */
export interface Area {
  act?(visit: Visit): Promise<void>;
  /** Once the shop is idle, and before any comparison: asks about what a visitor could not know at the time. */
  lookBack?(): Promise<void>;
  comparisons(orders: OrderRecord[], visits: Visit[]): Comparison[];
}

export type OpenArea = (shop: Shop) => Area | Promise<Area>;

const RETRY_MS = 250;
/**
 * A client gives up on a first try after this long, although the instance may still carry it out. Each further try
 * waits longer, or on a slow machine the repeats would crowd out all other work.
 */
const PATIENCE_MS = 4000;
const A_WEEK_ON = Math.floor(Date.now() / 1000) + 7 * 86_400;
const STAFF_TOKEN = signToken({ sub: 'staff', role: 'staff', exp: A_WEEK_ON });

/** One customer's way through the shop, with the staff who serve them. */
export class Visit {
  static repeats = 0;
  couponId?: string;
  /** Notices that are due to the customer, but for those that follow from the order's events. */
  readonly notices: string[] = [];
  order?: OrderRecord;
  private readonly token: string;

  constructor(
    readonly customerId: string,
    readonly random: Random,
    private readonly slots: Slot[],
    private turn: number,
  ) {
    this.token = signToken({ sub: customerId, exp: A_WEEK_ON });
  }

  /** Any refusal but the `expected` ones fails the run. */
  customer(method: Method, path: string, body?: object, expected: string[] = []) {
    return this.insist(this.token, method, path, body, expected);
  }

  staff(method: Method, path: string, body?: object) {
    return this.insist(STAFF_TOKEN, method, path, body, []);
  }

  /** Repeats a request under one key, changing instance each time, until it gets an answer other than 503. */
  private async insist(
    token: string,
    method: Method,
    path: string,
    body: object | undefined,
    expected: string[],
  ) {
    const headers = {
      authorization: `Bearer ${token}`,
      'idempotency-key': randomUUID(),
      ...(body && { 'content-type': 'application/json' }),
    };
    for (let tries = 1; ; tries += 1) {
      const repeated = tries > 1;
      const answer = await this.slots[this.turn % this.slots.length]!.connections.request({
        method,
        path,
        headers,
        headersTimeout: PATIENCE_MS * Math.min(tries, 10),
        body: body && JSON.stringify(body),
      })
        .then(async (response) => ({ status: response.statusCode, text: await response.body.text() }))
        .catch(() => undefined);

      if (answer && answer.status !== 503) {
        const reply: Reply = {
          status: answer.status,
          body: answer.text && JSON.parse(answer.text),
          repeated,
        };
        if (reply.status < 300) return reply;
        if (expected.includes(reply.body.code)) return { ...reply, refusal: reply.body.code as string };
        throw new Error(
          `${method} ${path} by ${this.customerId} was answered ${answer.status} ${answer.text}`,
        );
      }
      Visit.repeats += 1;
      this.turn += 1;
      if (repeated) await sleep(RETRY_MS);
    }
  }
}
