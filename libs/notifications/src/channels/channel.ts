import type { Contact, Locale } from '@openrun/identity';
import type { RunningJob } from '@openrun/messaging';
import type { Wording } from '../kinds/render-notices.js';
import type { ChannelName } from '../notice.entities.js';

export interface Message extends Wording {
  /** The same on every attempt, and new when staff resend. */
  key: string;
  to: string;
  type: string;
  locale: Locale;
}

export type Verdict =
  | { status: 'sent'; providerId: string | null }
  /** The cause is stored and shown to staff, so it names no address. */
  | { status: 'retrying' | 'failed' | 'skipped'; cause: string };

export interface Channel {
  readonly name: ChannelName;
  readonly configured: boolean;
  /** The most messages in one job. */
  readonly batchSize: number;
  readonly concurrency: number;
  readonly bulkConcurrency: number;
  readonly bulkPerSecond: number;
  carries(type: string): boolean;
  /** Undefined if the customer has no address here or turned the channel off, or if it cannot carry this type. */
  addressOf(contact: Contact | undefined, type: string): string | undefined;
  /** One verdict for each message, in order. An error stands for all: `failed` if permanent, else `retrying`. */
  send(messages: Message[], job: RunningJob<unknown>): Promise<Verdict[]>;
}
