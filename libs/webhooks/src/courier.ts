import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { assertOutsideTransaction } from '@openrun/database';
import { describeError } from '@openrun/telemetry';
import { Webhook } from 'standardwebhooks';
import type { Attempt, Delivery } from './delivery.entity.js';
import { Destinations } from './destinations.js';
import { secretsOf, type Endpoint } from './endpoint.entity.js';
import { WebhooksSettings } from './webhooks.settings.js';

const MAX_ANSWER_BYTES = 64 * 1024;

/** Under the five seconds after which many servers close an idle connection. */
const IDLE_MS = 4000;

/** Signs and posts. Node's own client follows no redirect, so only the endpoint's own host is ever reached. */
@Injectable()
export class Courier implements OnApplicationShutdown {
  private readonly plain = new http.Agent({ keepAlive: true, timeout: IDLE_MS });
  private readonly secure = new https.Agent({ keepAlive: true, timeout: IDLE_MS });

  constructor(
    private readonly destinations: Destinations,
    private readonly settings: WebhooksSettings,
  ) {}

  /** Throws only when `interruption` aborts, which is no fault of the endpoint. */
  async attempt(endpoint: Endpoint, delivery: Delivery, interruption: AbortSignal): Promise<Attempt> {
    assertOutsideTransaction('Sending a webhook');
    const at = new Date();
    const timeout = AbortSignal.timeout(this.settings.WEBHOOK_TIMEOUT_MS);
    const ended = (responseStatus: number | null, error: string | null): Attempt => ({
      at: at.toISOString(),
      durationMs: Date.now() - at.getTime(),
      responseStatus,
      error,
    });
    try {
      const headers = signedHeaders(endpoint, delivery, at);
      const signal = AbortSignal.any([interruption, timeout]);
      const answer = await this.post(new URL(endpoint.url), headers, delivery.body, signal);
      await skipBody(answer);
      return ended(answer.statusCode!, faultOf(answer.statusCode!));
    } catch (error) {
      interruption.throwIfAborted();
      if (timeout.aborted) return ended(null, `No answer within ${this.settings.WEBHOOK_TIMEOUT_MS} ms.`);
      return ended(null, describeError(error).slice(0, 300));
    }
  }

  onApplicationShutdown(): void {
    this.plain.destroy();
    this.secure.destroy();
  }

  private post(
    url: URL,
    headers: Record<string, string>,
    body: string,
    signal: AbortSignal,
  ): Promise<IncomingMessage> {
    // A socket looks up only names, and the allowed networks may have changed since this URL was saved.
    const objection = this.destinations.objectionTo(url);
    if (objection) throw new Error(`The URL ${objection}.`);

    const [client, agent] = url.protocol === 'https:' ? [https, this.secure] : [http, this.plain];
    const lookup = this.destinations.lookupFor(url.protocol);
    return new Promise((resolve, reject) => {
      client
        .request(url, { method: 'POST', headers, agent, lookup, signal }, resolve)
        .on('error', reject)
        .on('close', () => reject(new Error('The connection closed without an answer.')))
        .end(body);
    });
  }
}

function signedHeaders(endpoint: Endpoint, { eventId, body }: Delivery, at: Date): Record<string, string> {
  return {
    'content-type': 'application/json',
    'user-agent': 'Openrun',
    'webhook-id': eventId,
    'webhook-timestamp': String(Math.floor(at.getTime() / 1000)),
    'webhook-signature': secretsOf(endpoint, at)
      .map((secret) => new Webhook(secret).sign(eventId, at, body))
      .join(' '),
  };
}

/** The status is the whole answer. The body is read only so that the connection can be used again. */
function skipBody(answer: IncomingMessage): Promise<void> {
  let bytes = 0;
  return new Promise((resolve) => {
    answer.on('close', resolve).on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MAX_ANSWER_BYTES) answer.destroy();
    });
  });
}

function faultOf(status: number): string | null {
  if (status >= 200 && status < 300) return null;
  if (status >= 300 && status < 400) return `The endpoint answered ${status}. Redirects are not followed.`;
  return `The endpoint answered ${status}.`;
}
