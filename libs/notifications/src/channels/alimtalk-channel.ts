import { Injectable } from '@nestjs/common';
import { LOCALES, type Contact, type Locale } from '@openrun/identity';
import type { RunningJob } from '@openrun/messaging';
import { parsePhoneNumberWithError } from 'libphonenumber-js';
import { KIND_OF_TYPE } from '../kinds/kinds.js';
import { variableNames } from '../kinds/notice-kind.js';
import { NotificationSettings } from '../notifications.settings.js';
import type { Channel, Message, Verdict } from './channel.js';
import { SolapiApi, solapiTime, type Receipt, type SolapiMessage } from './solapi-api.js';
import { toVerdict, wasAccepted } from './solapi-verdicts.js';
import { SolapiSettings } from './solapi.settings.js';

/** How far Solapi lets a caller's clock differ from its own. */
const CLOCK_SKEW_MS = 15 * 60_000;

/** More than one, in case a number was refused outright or has changed since. */
const NUMBERS_TO_LOOK_UP = 3;

@Injectable()
export class AlimtalkChannel implements Channel {
  readonly name = 'alimtalk';
  readonly configured: boolean;
  /** Solapi takes 10,000 in a request. This many fit one page of a look-up, and keep each transaction short. */
  readonly batchSize = 500;
  readonly concurrency = 8;
  /** Fewer than the jobs' connections, so that an order notice finds one free. */
  readonly bulkConcurrency = 2;
  readonly bulkPerSecond: number;
  private readonly templates: Map<string, string>;

  constructor(
    private readonly api: SolapiApi,
    private readonly settings: SolapiSettings,
    { BULK_ALIMTALKS_PER_SECOND }: NotificationSettings,
  ) {
    this.configured = settings.SOLAPI_API_KEY !== undefined;
    this.bulkPerSecond = BULK_ALIMTALKS_PER_SECOND;
    this.templates = new Map(settings.SOLAPI_TEMPLATES);
  }

  templateId(type: string, locale: Locale): string | undefined {
    return this.templates.get(`${type}.${locale}`);
  }

  carries(type: string): boolean {
    return LOCALES.some((locale) => this.templateId(type, locale));
  }

  addressOf(contact: Contact | undefined, type: string): string | undefined {
    return (contact?.notices.alimtalk && this.carries(type) && contact.phone) || undefined;
  }

  async send(messages: Message[], { run, createdAt, signal }: RunningJob<unknown>): Promise<Verdict[]> {
    const requests = messages.map((message) => this.toRequest(message));
    // Solapi has no idempotency key, so a repeat looks before it sends.
    const receipts = byKey(run > 1 ? await this.findAccepted(requests, createdAt, signal) : []);
    const unsent = requests.filter(({ customFields }) => !receipts.has(customFields.notice));
    if (unsent.length > 0)
      for (const [key, receipt] of byKey(await this.api.send(unsent, signal))) receipts.set(key, receipt);
    return messages.map(({ key }) => toVerdict(receipts.get(key)));
  }

  /** Each earlier request became a group at Solapi. Any one of its messages leads to the group, and so to the rest. */
  private async findAccepted(
    requests: SolapiMessage[],
    since: Date,
    signal: AbortSignal,
  ): Promise<Receipt[]> {
    const period = {
      dateType: 'CREATED',
      startDate: solapiTime(since.getTime() - CLOCK_SKEW_MS),
      endDate: solapiTime(Date.now() + CLOCK_SKEW_MS),
    };
    const keys = new Set(requests.map(({ customFields }) => customFields.notice));
    const groupIds = new Set<string>();
    for (const to of [...new Set(requests.map((request) => request.to))].slice(0, NUMBERS_TO_LOOK_UP)) {
      for (const { groupId, customFields } of await this.api.list({ to, ...period }, signal))
        if (groupId && keys.has(customFields?.notice ?? '')) groupIds.add(groupId);
    }
    const receipts = [];
    for (const groupId of groupIds) receipts.push(...(await this.api.list({ groupId, ...period }, signal)));
    return receipts.filter(wasAccepted);
  }

  private toRequest({ key, to, type, locale: preferred, variables }: Message): SolapiMessage {
    const { SOLAPI_PF_ID, SOLAPI_SENDER, SOLAPI_SMS_FALLBACK } = this.settings;
    const locale = this.localeFor(type, preferred)!;
    // Solapi fills the template, and must not take a person's text for one more placeholder.
    const values = variableNames(KIND_OF_TYPE.get(type)![locale]).map((name) => [
      `#{${name}}`,
      variables[name]!.replaceAll('#{', '# {'),
    ]);
    return {
      type: 'ATA',
      ...toRecipient(to),
      from: SOLAPI_SENDER,
      kakaoOptions: {
        pfId: SOLAPI_PF_ID!,
        templateId: this.templateId(type, locale)!,
        variables: Object.fromEntries(values),
        disableSms: !SOLAPI_SMS_FALLBACK,
      },
      customFields: { notice: key },
    };
  }

  /** A template in another language is better than no message. */
  private localeFor(type: string, preferred: Locale): Locale | undefined {
    return [preferred, ...LOCALES].find((locale) => this.templateId(type, locale));
  }
}

/** Solapi wants a Korean number as it is dialled at home, and any other with its country code apart. */
function toRecipient(e164: string): Pick<SolapiMessage, 'country' | 'to'> {
  if (e164.startsWith('+82')) return { country: '82', to: `0${e164.slice(3)}` };
  const { countryCallingCode, nationalNumber } = parsePhoneNumberWithError(e164);
  return { country: countryCallingCode, to: nationalNumber };
}

function byKey(receipts: Receipt[]): Map<string | undefined, Receipt> {
  return new Map(receipts.map((receipt) => [receipt.customFields?.notice, receipt]));
}
