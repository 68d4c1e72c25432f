import { Injectable } from '@nestjs/common';
import { Mailer, type Contact } from '@openrun/identity';
import { NotificationSettings } from '../notifications.settings.js';
import type { Channel, Message, Verdict } from './channel.js';

@Injectable()
export class EmailChannel implements Channel {
  readonly name = 'email';
  readonly configured: boolean;
  /** SMTP cannot be asked what it accepted, so each mail is recorded alone, and a crash repeats as few as can be. */
  readonly batchSize = 1;
  readonly concurrency: number;
  readonly bulkConcurrency = 8;
  readonly bulkPerSecond: number;

  constructor(
    private readonly mailer: Mailer,
    settings: NotificationSettings,
  ) {
    this.configured = mailer.configured;
    this.concurrency = settings.NOTICE_EMAILS_AT_ONCE;
    this.bulkPerSecond = settings.BULK_EMAILS_PER_SECOND;
  }

  carries(): boolean {
    return true;
  }

  addressOf(contact: Contact | undefined): string | undefined {
    return (contact?.notices.email && contact.email) || undefined;
  }

  /** Plain text only, so nothing that a person typed can become markup. */
  async send([message]: Message[]): Promise<Verdict[]> {
    const { key, to, title, body } = message!;
    await this.mailer.send({ to, subject: title, text: body, messageId: key });
    return [{ status: 'sent', providerId: key }];
  }
}
