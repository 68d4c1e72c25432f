import { Injectable } from '@nestjs/common';
import { assertOutsideTransaction } from '@openrun/database';
import { PermanentFailure } from '@openrun/messaging';
import { createTransport, type Transporter } from 'nodemailer';
import { isLoopback } from '../secure-url.js';
import { MailSettings } from './mail.settings.js';

export interface Mail {
  to: string;
  subject: string;
  text: string;
  /** Keep it the same on a retry, so that a mailbox can drop the copy. A bare id gets the sender's domain. */
  messageId?: string;
}

interface SmtpError extends Error {
  code?: string;
  command?: string;
  response?: string;
  responseCode?: number;
}

/** nodemailer's own run to minutes, far past a job's deadline. */
const TIMEOUTS = {
  dnsTimeout: 5000,
  connectionTimeout: 10_000,
  greetingTimeout: 10_000,
  socketTimeout: 20_000,
};

/** The codes of RFC 3463 and RFC 7505 for a mailbox that does not exist, has moved, is disabled or is full. */
const BAD_MAILBOX = ['5.1.1', '5.1.2', '5.1.3', '5.1.6', '5.1.10', '5.2.1', '5.2.2'];

@Injectable()
export class Mailer {
  private readonly transport: Transporter | undefined;

  constructor(private readonly settings: MailSettings) {
    const { SMTP_URL: url, SMTP_REQUIRE_TLS } = settings;
    if (!url) return;
    // A relay on this machine seldom has a certificate for "localhost", and nobody sits in between.
    const tls = isLoopback(new URL(url)) ? { ignoreTLS: true } : { requireTLS: SMTP_REQUIRE_TLS };
    this.transport = createTransport({ url, ...tls, ...TIMEOUTS });
  }

  get configured(): boolean {
    return this.transport !== undefined;
  }

  /** For use in a job: throws `PermanentFailure` if trying again cannot help, and a plain error if it can. */
  async send({ to, subject, text, messageId }: Mail): Promise<void> {
    assertOutsideTransaction('Sending mail');
    if (!this.transport) throw new PermanentFailure('No mail can be sent until SMTP_URL is set.');
    const from = this.settings.MAIL_FROM!;
    try {
      await this.transport.sendMail({
        from,
        // As an object it is one recipient, whatever commas it holds.
        to: { name: '', address: to },
        subject,
        text,
        messageId: messageId && qualify(messageId, from),
      });
    } catch (error) {
      throw toFailure(error as SmtpError);
    }
  }
}

function qualify(messageId: string, from: string): string {
  return messageId.includes('@') ? messageId : `<${messageId}@${/([^@>]+)>?$/.exec(from)![1]}>`;
}

/** A server's reply often quotes the recipient, and job errors are stored, so only its codes are kept. */
function toFailure({ code, command, response = '', responseCode, message }: SmtpError): Error {
  if (responseCode) {
    const status = /^\d{3}[ -](\d\.\d{1,3}\.\d{1,3})\b/.exec(response)?.[1];
    const summary = `The mail server answered ${responseCode}${status ? ` ${status}` : ''} to ${command}.`;
    // Any other refusal, of a login, a sender, relaying or a quota, is the shop's to mend. The same mail then goes.
    const isFinal = command === 'RCPT TO' && blamesMailbox(responseCode, status, response);
    return isFinal ? new PermanentFailure(summary) : new Error(summary);
  }
  if (code === 'EENVELOPE') return new PermanentFailure('The recipient is not a valid address.');
  return new Error(`The mail was not sent: ${message}`);
}

function blamesMailbox(responseCode: number, status: string | undefined, response: string): boolean {
  if (status) return responseCode >= 500 && BAD_MAILBOX.includes(status);
  // Without a status, as in "550 relay not permitted", only the words tell.
  const words = response.split(/\s+/).filter((word) => !word.includes('@'));
  const blamesShop = words.some((word) => /relay|sender|auth|quota|limit|block|spam/i.test(word));
  return responseCode >= 550 && responseCode <= 553 && !blamesShop;
}
