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
  responseCode?: number;
}

/** nodemailer's own run to minutes, far past a job's deadline. */
const TIMEOUTS = {
  dnsTimeout: 5000,
  connectionTimeout: 10_000,
  greetingTimeout: 10_000,
  socketTimeout: 20_000,
};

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
function toFailure({ code, command, responseCode, message }: SmtpError): Error {
  if (responseCode) {
    const summary = `The mail server answered ${responseCode} to ${command}.`;
    // A refused login or sender is the shop's to mend, after which the same mail will go.
    const aboutThisMail = responseCode !== 530 && (command === 'RCPT TO' || command === 'DATA');
    return responseCode >= 500 && aboutThisMail ? new PermanentFailure(summary) : new Error(summary);
  }
  if (code === 'EENVELOPE') return new PermanentFailure('The recipient is not a valid address.');
  return new Error(`The mail was not sent: ${message}`);
}
