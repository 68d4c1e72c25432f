import { createHmac, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { assertOutsideTransaction } from '@openrun/database';
import { NotYet, Pace } from '@openrun/messaging';
import { z } from 'zod';
import { SolapiSettings } from './solapi.settings.js';

export interface SolapiMessage {
  type: 'ATA';
  to: string;
  country: string;
  from: string | undefined;
  kakaoOptions: { pfId: string; templateId: string; variables: Record<string, string>; disableSms: boolean };
  /** Comes back in answers and look-ups. It is the only way to tell which message they mean. */
  customFields: { notice: string };
}

const receiptSchema = z.object({
  messageId: z.string().max(100).nullish(),
  groupId: z.string().nullish(),
  statusCode: z.string().max(10).nullish(),
  customFields: z.object({ notice: z.string().optional() }).nullish(),
});

const sentSchema = z.object({
  failedMessageList: z.array(receiptSchema),
  messageList: z.array(receiptSchema).default([]),
});

const listSchema = z.object({
  messageList: z.record(z.string(), receiptSchema),
  nextKey: z.string().nullish(),
});

const errorSchema = z.object({ errorCode: z.string().regex(/^\w{1,100}$/) });

const RATE_LIMIT_PAUSE_MS = 2500;

export type Receipt = z.output<typeof receiptSchema>;

/** Solapi's own SDK repeats a send whose connection broke, which can deliver twice, and takes no abort signal. */
@Injectable()
export class SolapiApi {
  /** Under Solapi's usual limits of 100 sends and 20 look-ups in five seconds. */
  private readonly sends = new Pace(18);
  private readonly lookUps = new Pace(3.5);

  constructor(private readonly settings: SolapiSettings) {}

  /** A 200 may refuse some of the messages, or all. Refusals come last. */
  async send(messages: SolapiMessage[], signal: AbortSignal): Promise<Receipt[]> {
    // Without allowDuplicates, a second notice to one number in the same request would be refused.
    const body = { messages, allowDuplicates: true, showMessageList: true };
    const answer = await this.call('send-many/detail', sentSchema, signal, body);
    return [...answer.messageList, ...answer.failedMessageList];
  }

  async list(filters: Record<string, string>, signal: AbortSignal): Promise<Receipt[]> {
    const receipts: Receipt[] = [];
    const query = new URLSearchParams({ ...filters, limit: '500' });
    for (;;) {
      const { messageList, nextKey } = await this.call(`list?${query.toString()}`, listSchema, signal);
      receipts.push(...Object.values(messageList));
      if (!nextKey) return receipts;
      query.set('startKey', nextKey);
    }
  }

  private async call<Answer>(
    path: string,
    schema: z.ZodType<Answer>,
    signal: AbortSignal,
    body?: object,
  ): Promise<Answer> {
    assertOutsideTransaction('Calling Solapi');
    await (body ? this.sends : this.lookUps).turn(signal);
    const response = await fetch(new URL(`/messages/v4/${path}`, this.settings.SOLAPI_API_URL), {
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
      headers: { authorization: this.authorization(), 'content-type': 'application/json' },
      redirect: 'error',
      signal,
    });
    const json: unknown = await response.json().catch(() => undefined);
    const answer = response.ok ? schema.safeParse(json).data : undefined;
    if (answer) return answer;
    if (response.status === 429)
      throw new NotYet("Solapi's rate limit was reached.", RATE_LIMIT_PAUSE_MS * (1 + Math.random()));
    // An error's message may quote a phone number, so only its code is kept.
    const code = errorSchema.safeParse(json).data?.errorCode ?? 'with an unreadable body';
    throw new Error(`Solapi answered ${response.status} ${code}.`);
  }

  /** Solapi takes each signature once, so every call has its own salt. */
  private authorization(): string {
    const { SOLAPI_API_KEY, SOLAPI_API_SECRET } = this.settings;
    const date = solapiTime(Date.now());
    const salt = randomBytes(16).toString('hex');
    const signature = createHmac('sha256', SOLAPI_API_SECRET!)
      .update(date + salt)
      .digest('hex');
    return `HMAC-SHA256 apiKey=${SOLAPI_API_KEY}, date=${date}, salt=${salt}, signature=${signature}`;
  }
}

/** In whole seconds, as the documentation's examples and the SDK have it. */
export function solapiTime(ms: number): string {
  return `${new Date(ms).toISOString().slice(0, 19)}Z`;
}
