import { PermanentFailure } from '@openrun/messaging';
import { startSmtpServer, type SmtpServer } from '../../../../test/support/smtp-server.js';
import { MailSettings } from './mail.settings.js';
import { Mailer } from './mailer.js';

let smtp: SmtpServer;

beforeAll(async () => (smtp = await startSmtpServer()));
afterAll(() => smtp.close());

const mailerWith = (settings: object = {}) => new Mailer(new MailSettings({ ...smtp.settings, ...settings }));
const mailTo = (to: string) => ({ to, subject: '주문 안내', text: '결제되었습니다.' });
const failureOf = (sending: Promise<void>) => sending.catch((error) => error);

test("delivers Korean text, with the message id on the sender's domain", async () => {
  await mailerWith().send({ ...mailTo('kim@example.com'), messageId: 'job-1' });
  expect(smtp.mailsTo('kim@example.com')).toMatchObject([
    { subject: '주문 안내', text: '결제되었습니다.', messageId: '<job-1@shop.example>' },
  ]);
});

test('keeps a line break in a subject from adding a recipient', async () => {
  await mailerWith().send({ ...mailTo('lee@example.com'), subject: 'Hi\r\nBcc: other@example.com' });
  expect(smtp.mailsTo('lee@example.com')).toMatchObject([
    { to: ['lee@example.com'], subject: 'Hi Bcc: other@example.com' },
  ]);
});

test.each([
  [550, true],
  [451, false],
  [530, false],
])('takes a %i for a recipient as permanent: %s', async (code, permanent) => {
  smtp.refuse('park@example.com', code);
  const failure = await failureOf(mailerWith().send(mailTo('park@example.com')));
  expect(failure.message).toBe(`The mail server answered ${code} to RCPT TO.`);
  expect(failure instanceof PermanentFailure).toBe(permanent);
});

test.each([
  ['550 5.1.1 User unknown in relay recipient table', '550 5.1.1', true],
  ['554 5.7.1 Relay access denied', '554 5.7.1', false],
  ['550 5.4.5 Daily sending quota exceeded', '550 5.4.5', false],
  ['553 5.1.8 Sender address rejected', '553 5.1.8', false],
  ['550 relay not permitted', '550', false],
  ['550 No such user', '550', true],
])('tells from "%s" whether the mailbox is at fault', async (reply, codes, permanent) => {
  smtp.refuse('author@example.com', reply);
  const failure = await failureOf(mailerWith().send(mailTo('author@example.com')));
  expect(failure.message).toBe(`The mail server answered ${codes} to RCPT TO.`);
  expect(failure instanceof PermanentFailure).toBe(permanent);
});

test('leaves a refused login to be retried', async () => {
  const SMTP_URL = smtp.settings.SMTP_URL.replace('p%40ss', 'wrong');
  const failure = await failureOf(mailerWith({ SMTP_URL }).send(mailTo('kim@example.com')));
  expect(failure.message).toContain('535');
  expect(failure).not.toBeInstanceOf(PermanentFailure);
});

test('leaves a server that is down to be retried', async () => {
  const stopped = await startSmtpServer();
  await stopped.close();
  const failure = await failureOf(mailerWith(stopped.settings).send(mailTo('kim@example.com')));
  expect(failure.message).toContain('ECONNREFUSED');
  expect(failure).not.toBeInstanceOf(PermanentFailure);
});

test('knows when it is not configured, and asks for a sender when it is', () => {
  expect(mailerWith({ SMTP_URL: '' }).configured).toBe(false);
  expect(() => mailerWith({ MAIL_FROM: '' })).toThrow('MAIL_FROM: is needed with SMTP_URL');
});
