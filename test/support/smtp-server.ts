import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';

export interface ReceivedMail {
  /** The envelope's recipients. */
  to: string[];
  from: string;
  subject: string;
  text: string;
  html: string | false;
  messageId: string;
}

/** A real SMTP server on loopback, which asks for a login and keeps what it accepts. */
export async function startSmtpServer() {
  const mails: ReceivedMail[] = [];
  const refusals = new Map<string, (number | string)[]>();

  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ username, password }, _session, done) =>
      password === 'p@ss' ? done(null, { user: username }) : done(new Error('Wrong password')),
    onRcptTo({ address }, _session, done) {
      const reply = refusals.get(address)?.shift()?.toString();
      if (!reply) return done();
      const error = new Error(`${reply.slice(4)} <${address}> refused`.trim());
      done(Object.assign(error, { responseCode: Number(reply.slice(0, 3)) }));
    },
    onData(stream, { envelope }, done) {
      simpleParser(stream).then(({ from, subject, text, html, messageId }) => {
        const to = envelope.rcptTo.map(({ address }) => address);
        mails.push({ to, from: from.value[0].address, subject, text, html, messageId });
        done();
      }, done);
    },
  });
  // A killed instance resets its connections.
  server.on('error', () => {});
  const listener = server.listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;

  return {
    settings: { SMTP_URL: `smtp://shop:p%40ss@127.0.0.1:${port}`, MAIL_FROM: 'Shop <help@shop.example>' },
    mails,
    mailsTo: (address: string) => mails.filter(({ to }) => to.includes(address)),
    /** Answers the next attempts for this recipient with these codes or whole replies, one each. */
    refuse: (address: string, ...replies: (number | string)[]) => void refusals.set(address, replies),
    close: () => new Promise<void>((resolve) => server.close(resolve)),
  };
}

export type SmtpServer = Awaited<ReturnType<typeof startSmtpServer>>;
