import { z } from 'zod';
import { NoVerdict } from '../gateway.js';

const paymentSchema = z.object({
  orderId: z.string(),
  status: z.string(),
  currency: z.string(),
  totalAmount: z.number(),
  failure: z.object({ code: z.string() }).nullish(),
  cancels: z.array(z.object({ cancelReason: z.string(), cancelStatus: z.string().nullish() })).nullish(),
});

const errorSchema = z.object({ code: z.string().max(100) });

export type TossPayment = z.output<typeof paymentSchema>;

/** An error in Toss's own words. A proxy's error page is not one. */
export class TossError extends NoVerdict {
  constructor(
    readonly status: number,
    readonly code: string,
  ) {
    super(`Toss Payments answered ${status}.`);
  }
}

/** The three calls of the core API (version 2022-11-16) that a payment's life needs. */
export class TossApi {
  private readonly authorization: string;

  constructor(
    private readonly url: string,
    secretKey: string,
  ) {
    this.authorization = `Basic ${Buffer.from(`${secretKey}:`).toString('base64')}`;
  }

  /** Toss approves a key once. An idempotency key would add nothing but the replay of a passing error. */
  confirm(
    body: { paymentKey: string; orderId: string; amount: number },
    signal: AbortSignal,
  ): Promise<TossPayment | TossError> {
    return this.send('confirm', signal, body);
  }

  /** Undefined if Toss knows no such payment. */
  async find(paymentKey: string, signal: AbortSignal): Promise<TossPayment | undefined> {
    const answer = await this.send(encodeURIComponent(paymentKey), signal);
    if (!(answer instanceof TossError)) return answer;
    if (answer.status === 404) return undefined;
    throw answer;
  }

  /** Without `cancelAmount`, Toss would refund everything. */
  cancel(
    paymentKey: string,
    body: { cancelReason: string; cancelAmount: number; currency: string },
    idempotencyKey: string,
    signal: AbortSignal,
  ): Promise<TossPayment | TossError> {
    const path = `${encodeURIComponent(paymentKey)}/cancel`;
    return this.send(path, signal, body, { 'idempotency-key': idempotencyKey });
  }

  private async send(
    path: string,
    signal: AbortSignal,
    body?: object,
    headers: Record<string, string> = {},
  ): Promise<TossPayment | TossError> {
    const response = await fetch(`${this.url}/v1/payments/${path}`, {
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
      headers: { authorization: this.authorization, 'content-type': 'application/json', ...headers },
      redirect: 'error',
      signal,
    });
    const json: unknown = await response.json().catch(() => undefined);
    const { data } = (response.ok ? paymentSchema : errorSchema).safeParse(json);
    if (!data) throw new NoVerdict(`Toss Payments answered ${response.status} with an unreadable body.`);
    return 'code' in data ? new TossError(response.status, data.code) : data;
  }
}
