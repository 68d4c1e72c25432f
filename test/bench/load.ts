import { randomUUID } from 'node:crypto';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import autocannon from 'autocannon';
import { Pool, type Dispatcher } from 'undici';
import { signToken } from '../support/index.js';

export interface Call {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  path: string;
  headers?: Record<string, string>;
  body?: string;
}

let tokens: string[] | undefined;
let nextCustomer = 0;

/** One of 400,000 customers, in turn. They are signed ahead, so that signing is no part of a measurement. */
export function nextToken() {
  tokens ??= Array.from({ length: 400_000 }, () =>
    signToken({ sub: randomUUID(), exp: Math.floor(Date.now() / 1000) + 86_400 }),
  );
  return tokens[nextCustomer++ % tokens.length]!;
}

export function post(path: string, token: string, body?: object): Call {
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    'idempotency-key': randomUUID(),
  };
  return { method: 'POST', path, headers, body: body && JSON.stringify(body) };
}

export function placeOne({ id }: { id: string }, token = nextToken()) {
  return post('/v1/orders', token, { items: [{ productId: id, quantity: 1 }] });
}

export interface Paid {
  id: string;
  token: string;
}

export function cancel({ id, token }: Paid) {
  return post(`/v1/orders/${id}/cancel`, token, {});
}

/** Place and pay. Each paid order is handed to `onPaid`. */
export function checkout(product: { id: string }, onPaid?: (order: Paid) => void): Step[] {
  return [
    {
      call: (order) => placeOne(product, (order.token = nextToken())),
      read: (_, body, order) => (order.id = JSON.parse(body).id),
    },
    {
      call: ({ id, token }) => post(`/v1/orders/${id}/payment`, token, { paymentKey: id }),
      read: (_, __, { id, token }) => onPaid?.({ id, token }),
    },
  ];
}

export function get(path: string, token?: string): Call {
  return { method: 'GET', path, headers: token ? { authorization: `Bearer ${token}` } : {} };
}

/** One request in a sequence that each connection repeats. `context` lasts for one pass. */
export interface Step {
  call: Call | ((context: any) => Call);
  read?: (status: number, body: string, context: any) => void;
}

interface Rush {
  connections: number;
  seconds?: number;
  /** Instead of `seconds`. */
  requests?: number;
  /** The last step's status. Only these answers count, and any other fails the run unless it is `tolerated`. */
  expect: number;
  tolerated?: number[];
}

/** As fast as the server answers, with autocannon. The rate is that of whole sequences. */
export async function rush(
  { url }: { url: string },
  steps: Step[],
  { connections, seconds, requests, expect, tolerated = [] }: Rush,
) {
  nextToken();
  const start = performance.now();
  let end = start;
  let completed = 0;
  const result = await autocannon({
    url,
    connections,
    timeout: 30,
    ...(requests ? { amount: requests } : { duration: seconds }),
    requests: steps.map(({ call, read }, index) => ({
      ...(typeof call === 'function'
        ? { setupRequest: (request, context) => Object.assign(request, call(context)) }
        : call),
      onResponse(status, body, context) {
        if (index === steps.length - 1 && status === expect) completed += 1;
        end = performance.now();
        read?.(status, body, context);
      },
    })),
  });
  // A checkout's first step answers 201, and its last 200.
  if (steps.length > 1) tolerated = [201, ...tolerated];
  const statuses = Object.keys(result.statusCodeStats ?? {}).map(Number);
  if (result.errors > 0 || statuses.some((status) => status !== expect && !tolerated.includes(status))) {
    throw new Error(
      `Unexpected answers: ${JSON.stringify({ ...result.statusCodeStats, errors: result.errors })}`,
    );
  }
  return {
    value: completed / ((end - start) / 1000),
    completed,
    endedAt: end,
    p50: result.latency.p50,
    p99: result.latency.p99,
  };
}

/** With undici's lowest interface, whose cost is a third of `request`'s. The load tool shares the server's cores. */
export function exchange(dispatcher: Dispatcher, call: Call) {
  return new Promise<{ status: number; text: string }>((resolve, reject) => {
    let status = 0;
    const chunks: Buffer[] = [];
    dispatcher.dispatch(call, {
      onRequestStart() {},
      onResponseStart: (_, code) => void (status = code),
      onResponseData: (_, chunk) => void chunks.push(chunk),
      onResponseEnd: () => resolve({ status, text: Buffer.concat(chunks).toString() }),
      onResponseError: (_, error) => reject(error),
    });
  });
}

export type Send = (call: Call) => Promise<{ status: number; body: any }>;

/** Sends through a pool of connections until `work` ends. */
export async function withConnections<T>(
  { url }: { url: string },
  work: (send: Send) => Promise<T>,
  connections = 512,
) {
  const pool = new Pool(url, { connections });
  try {
    return await work(async (call) => {
      const { status, text } = await exchange(pool, call);
      return { status, body: text && JSON.parse(text) };
    });
  } finally {
    await pool.destroy();
  }
}

/** Like `send`, for a call that must succeed. */
export async function must(answer: ReturnType<Send>) {
  const { status, body } = await answer;
  if (status >= 300) throw new Error(`Unexpected answer: ${status} ${JSON.stringify(body)}`);
  return body;
}

/**
 * Starts `visit` at an even rate whether or not earlier ones have ended, which autocannon cannot: it sends each
 * second's requests in a burst. Latency counts from when a visit was due, so a stall is not hidden.
 */
export async function atRate(
  { rate, seconds }: { rate: number; seconds: number },
  visit: (index: number) => Promise<unknown>,
) {
  nextToken();
  const start = performance.now();
  const latencies: number[] = [];
  const running = new Set<Promise<unknown>>();
  let failure: unknown;
  for (let index = 0; index < rate * seconds && !failure; index += 1) {
    const due = start + (index * 1000) / rate;
    if (due > performance.now()) await sleep(due - performance.now());
    // While it is behind, it must still read the answers.
    else if (index % 100 === 0) await nextTurn();
    const done = visit(index)
      .then(
        () => latencies.push(performance.now() - due),
        (error) => (failure = error),
      )
      .finally(() => running.delete(done));
    running.add(done);
  }
  await Promise.all(running);
  if (failure) throw failure;
  return { value: latencies.length / ((performance.now() - start) / 1000), ...percentiles(latencies) };
}

export function percentiles(samples: number[]) {
  const sorted = Float64Array.from(samples).sort();
  const at = (fraction: number) => sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))]!;
  return { p50: at(0.5), p99: at(0.99) };
}

/** For arranging: `count` calls, a few hundred at a time. */
export async function many<T>(count: number, make: (index: number) => Promise<T>, concurrency = 256) {
  const results: T[] = [];
  let next = 0;
  await Promise.all(
    Array.from({ length: concurrency }, async () => {
      for (let index = next++; index < count; index = next++) results[index] = await make(index);
    }),
  );
  return results;
}
