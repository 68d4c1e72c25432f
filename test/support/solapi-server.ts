import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { ok } from './client.js';
import type { Shop } from './shop.js';

const [API_KEY, API_SECRET, PF_ID, SENDER] = ['NCSTESTKEY', 'TESTSECRET', 'KA01PFTEST', '0212345678'];
const AUTHORIZATION = /^HMAC-SHA256 apiKey=(\w+), date=(\S+), salt=(\w{12,64}), signature=([0-9a-f]{64})$/;

export interface StoredMessage {
  messageId: string;
  groupId: string;
  type: 'ATA' | 'LMS';
  to: string;
  country: string;
  text: string;
  statusCode: string;
  customFields: Record<string, string>;
  dateCreated: string;
}

type Reply = [status: number, body: object];

/** `lose` takes the messages and drops the connection. A number is an HTTP status, with nothing taken. */
type Fault = 'lose' | number;

/** Solapi on loopback: its signature check, `send-many/detail` and the message list. It knows a template per type and language. */
export async function startSolapi(templates: string[], { latencyMs = 0 } = {}) {
  const idOf = (name: string) => `KA01TP_${name.replace('.', '_')}`;
  const texts = new Map<string, string>();
  const signatures = new Set<string>();
  const refusals = new Map<string, string[]>();

  const fake = {
    /** What was accepted, and so reached a phone. */
    messages: [] as StoredMessage[],
    /** The size of each request to send. */
    sends: [] as number[],
    /** Each strikes one request to send, in turn. */
    faults: [] as Fault[],
    withoutKakao: new Set<string>(),
    /** Awaited before a request to send is taken. */
    onSend: undefined as ((messages: any[]) => unknown) | undefined,
    messagesTo: (to: string) => fake.messages.filter((message) => message.to === to),
    /** Refuses the next messages to this number with these status codes, one each. */
    refuse: (to: string, ...codes: string[]) => void refusals.set(to, codes),
    /** Stands for Kakao's approval of the shop's templates. */
    async approve(shop: Shop) {
      const setup = await ok(shop.staff.get('/v1/admin/notifications/setup'));
      for (const { alimtalkTemplateId, text } of setup.templates) texts.set(alimtalkTemplateId, text);
    },
  };

  function authenticate(header = ''): string | undefined {
    const [, apiKey, date = '', salt, signature = ''] = AUTHORIZATION.exec(header) ?? [];
    if (apiKey !== API_KEY) return 'InvalidAPIKey';
    if (
      signature !==
      createHmac('sha256', API_SECRET)
        .update(date + salt)
        .digest('hex')
    )
      return 'SignatureDoesNotMatch';
    if (!(Math.abs(Date.parse(date) - Date.now()) < 15 * 60_000)) return 'RequestTimeTooSkewed';
    if (signatures.has(signature)) return 'DuplicatedSignature';
    signatures.add(signature);
    return undefined;
  }

  function judge({ to, from, kakaoOptions, customFields = {} }, text: string | undefined): string {
    if (!/^\d+$/.test(to)) return '1011';
    if (Object.entries<string>(customFields).some(([name, value]) => name.length > 30 || value.length > 100))
      return '1032';
    if (kakaoOptions.pfId !== PF_ID) return '1041';
    if (text === undefined) return '1042';
    if (text.includes('#{')) return '1043';
    if (text.length > 1000) return '1031';
    if (!kakaoOptions.disableSms && from !== SENDER) return '1062';
    return refusals.get(to)?.shift() ?? '2000';
  }

  function send({ messages, allowDuplicates, showMessageList }): Reply {
    if (!(messages.length >= 1 && messages.length <= 10_000)) return [400, { errorCode: 'ValidationError' }];
    const groupId = `G4V${randomUUID()}`;
    const numbers = new Set<string>();
    const receipts = messages.map((message) => {
      const { to, country, kakaoOptions, customFields } = message;
      // One variable after another, the way that is least kind to a value which looks like a placeholder.
      const text = Object.entries<string>(kakaoOptions.variables).reduce(
        (filled, [name, value]) => filled?.replaceAll(name, () => value),
        texts.get(kakaoOptions.templateId),
      );
      const statusCode = !allowDuplicates && numbers.has(to) ? '1026' : judge(message, text);
      numbers.add(to);
      const receipt = { messageId: `M4V${randomUUID()}`, statusCode, customFields };
      const hasKakao = !fake.withoutKakao.has(to);
      if (statusCode === '2000' && (hasKakao || !kakaoOptions.disableSms)) {
        const dateCreated = new Date().toISOString();
        fake.messages.push({
          ...receipt,
          groupId,
          type: hasKakao ? 'ATA' : 'LMS',
          to,
          country,
          text: text!,
          statusCode: '4000',
          dateCreated,
        });
      }
      return { ...receipt, statusMessage: `${to}: ${statusCode}` };
    });
    const failedMessageList = receipts.filter(({ statusCode }) => statusCode !== '2000');
    const messageList = showMessageList
      ? receipts.filter(({ statusCode }) => statusCode === '2000')
      : undefined;
    const count = { total: receipts.length, registeredFailed: failedMessageList.length };
    return [200, { groupInfo: { groupId, count }, failedMessageList, messageList }];
  }

  function list(query: URLSearchParams): Reply {
    const limit = Number(query.get('limit') ?? 20);
    if (limit > 500) return [400, { errorCode: 'ValidationError' }];
    const [start, end] = [Date.parse(query.get('startDate')!), Date.parse(query.get('endDate')!)];
    const found = fake.messages.filter(
      (message) =>
        (['to', 'groupId'] as const).every(
          (field) => (query.get(field) ?? message[field]) === message[field],
        ) && !(Date.parse(message.dateCreated) < start || Date.parse(message.dateCreated) > end),
    );
    const first = Math.max(
      0,
      found.findIndex(({ messageId }) => messageId === query.get('startKey')),
    );
    const page = found.slice(first, first + limit).map((message) => [message.messageId, message]);
    return [
      200,
      { limit, nextKey: found[first + limit]?.messageId ?? null, messageList: Object.fromEntries(page) },
    ];
  }

  async function answer(request: IncomingMessage): Promise<Reply | undefined> {
    const errorCode = authenticate(request.headers.authorization);
    if (errorCode) return [403, { errorCode, errorMessage: errorCode }];
    const { pathname, searchParams } = new URL(request.url!, 'http://solapi');
    const route = `${request.method} ${pathname}`;
    if (route === 'GET /messages/v4/list') return list(searchParams);
    if (route !== 'POST /messages/v4/send-many/detail') return [404, { errorCode: 'NotFound' }];

    const body: any = await json(request);
    fake.sends.push(body.messages.length);
    const fault = fake.faults.shift();
    if (typeof fault === 'number')
      return [fault, { errorCode: 'InternalError', errorMessage: body.messages[0].to }];
    await fake.onSend?.(body.messages);
    const reply = send(body);
    return fault === 'lose' ? undefined : reply;
  }

  const server = createServer((request, response) => {
    Promise.all([answer(request), sleep(latencyMs)]).then(
      ([reply]) =>
        reply
          ? response.writeHead(reply[0], { 'content-type': 'application/json' }).end(JSON.stringify(reply[1]))
          : response.destroy(),
      () => response.destroy(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return Object.assign(fake, {
    settings: {
      SOLAPI_API_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      SOLAPI_API_KEY: API_KEY,
      SOLAPI_API_SECRET: API_SECRET,
      SOLAPI_PF_ID: PF_ID,
      SOLAPI_SENDER: '02-1234-5678',
      SOLAPI_TEMPLATES: templates.map((name) => `${name}=${idOf(name)}`).join(','),
    },
    close: () => server.close().closeAllConnections(),
  });
}

export type Solapi = Awaited<ReturnType<typeof startSolapi>>;

/** The number of the nth of many customers, as Solapi is given it. */
export const phoneOf = (n: number) => `010${30_000_000 + n}`;

/** Profiles for the customers `buyer-0`, `buyer-1`…, each with only a phone. One request for each would take too long. */
export async function addPhoneProfiles(shop: Shop, count: number) {
  for (let start = 0; start < count; start += 5000) {
    const rows = Array.from({ length: Math.min(5000, count - start) }, (_, index) => {
      const n = start + index;
      return [`buyer-${n}`, 'customer', `+82${phoneOf(n).slice(1)}`, 'ko', true, true, randomUUID()];
    });
    await shop.database.query(
      'INSERT INTO accounts (id, role, phone, locale, email_notices, alimtalk_notices, position) VALUES ?',
      [rows],
    );
  }
}
