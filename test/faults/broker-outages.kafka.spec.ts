import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort, startKafka, type KafkaCluster } from '@openrun/local-stack';
import { Transport } from '@openrun/messaging';
import { describeError } from '@openrun/telemetry';
import { createCertificates } from '../support/certificates.js';
import { eventually, ok, Shop } from '../support/index.js';
import { withAdmin } from '../support/kafka.js';
import { expectCount, expectEffects, notes, Rig } from '../support/rig.js';
import { TcpProxy } from '../support/tcp-proxy.js';
import { expectSold, keepDoing, newOrder } from '../support/traffic.js';

// One broker with a listener for each test, so that they can break their own network at the same time.
const proxies = {} as Record<'AWAY' | 'FROZEN' | 'LOSSY', TcpProxy>;
const opened: { close(): Promise<void> }[] = [];
let dir: string;
let kafka: KafkaCluster;
let certificates: Awaited<ReturnType<typeof createCertificates>>;
let securePort: number;
let first: Awaited<ReturnType<typeof sellOnce>>;

beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), 'openrun-broker-'));
  certificates = await createCertificates(dir);
  securePort = await freePort();
  for (const name of ['AWAY', 'FROZEN', 'LOSSY']) proxies[name] = await TcpProxy.start(await freePort());
  const each = (write: (name: string, proxy: TcpProxy) => string) =>
    Object.entries(proxies).map(([name, proxy]) => write(name, proxy));

  kafka = await startKafka({
    dir,
    formatArgs: ['--add-scram', 'SCRAM-SHA-512=[name=shop,password=scram-secret]'],
    properties: ({ port, controllerPort }) => ({
      listeners: `PLAINTEXT://127.0.0.1:${port},CONTROLLER://127.0.0.1:${controllerPort},SASL_SSL://127.0.0.1:${securePort},${each((name, proxy) => `${name}://127.0.0.1:${proxy.targetPort}`).join()}`,
      'advertised.listeners': `PLAINTEXT://127.0.0.1:${port},SASL_SSL://localhost:${securePort},${each((name, proxy) => `${name}://127.0.0.1:${proxy.port}`).join()}`,
      'listener.security.protocol.map': `PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL,${each((name) => `${name}:PLAINTEXT`).join()}`,
      'ssl.keystore.type': 'PEM',
      'ssl.keystore.location': certificates.keyAndCert,
      'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-512',
      'listener.name.sasl_ssl.plain.sasl.jaas.config':
        'org.apache.kafka.common.security.plain.PlainLoginModule required user_shop="plain-secret";',
      'listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config':
        'org.apache.kafka.common.security.scram.ScramLoginModule required;',
    }),
  });
  first = await sellOnce(await keep(Shop.open(through(proxies.FROZEN))));
}, 240_000);

afterAll(async () => {
  await Promise.all(opened.map((each) => each.close()));
  await Promise.all([kafka.stop(), ...Object.values(proxies).map((proxy) => proxy.close())]);
  await rm(dir, { recursive: true });
});

async function keep<T extends Shop | Rig>(opening: Promise<T>) {
  opened.push(await opening);
  return opening;
}

const through = ({ port }: TcpProxy) => ({ EVENT_TRANSPORT: 'kafka', KAFKA_BROKERS: `127.0.0.1:${port}` });

const warningsOf = ({ instances }: Shop) =>
  instances[0].log.filter((line) => /"level":"(warn|error)"/.test(line));

/** Before the tests begin, since together they load the new broker more than any first start would. */
async function sellOnce(shop: Shop) {
  const product = await shop.addProduct();
  await ok(newOrder(shop, product)());
  await expectSold(shop, product, 1);
  return { shop, product, warnings: warningsOf(shop) };
}

test.concurrent(
  'with Kafka down at start-up, then for a minute, the shop is ready, takes orders and coupon requests, and drains',
  async () => {
    const proxy = proxies.AWAY;
    proxy.down();
    const shop = await keep(Shop.open({ ...through(proxy), KAFKA_SESSION_TIMEOUT_MS: 6000 }));
    const product = await shop.addProduct({ stock: 100_000 });
    const terms = { name: 'Launch', quantity: 100_000, discount: { type: 'fixed', amount: 1000 } };
    const campaign = await ok(shop.staff.post('/v1/admin/coupon-campaigns', terms));
    const buyers = keepDoing(
      async () => {
        await ok(shop.anonymous.get('/health/ready'));
        await ok(newOrder(shop, product)());
        await ok(shop.customer().post(`/v1/coupon-campaigns/${campaign.id}/requests`));
      },
      { loops: 2, pauseMs: 200 },
    );
    const pipeline = () => ok(shop.staff.get('/v1/admin/pipeline'));

    await buyers.more(5);
    expect(await pipeline()).toMatchObject({ brokerReachable: false, deadLetters: 0 });
    await eventually(() => expect(warningsOf(shop).join()).toContain('A consumer lost Kafka'));
    proxy.up();
    await eventually(async () => expect(await shop.database.query('SELECT 1 FROM coupons')).not.toEqual([]));

    // The length is the fault: it outlasts every timeout and retry of the Kafka client.
    proxy.freeze();
    await sleep(40_000);
    proxy.down();
    await sleep(20_000);
    expect((await pipeline()).oldestPendingMs).toBeGreaterThan(40_000);
    proxy.up();

    await buyers.more(5);
    const { total } = await buyers.stop();
    await expectSold(shop, product, total);
    await expectCount(shop, 'coupons', total);
  },
  240_000,
);

test.concurrent(
  'a first start on a new broker logs no warning, and SIGTERM ends in exit 0 while Kafka is frozen',
  async () => {
    const { shop, product, warnings } = first;
    expect(warnings).toEqual([]);

    proxies.FROZEN.freeze();
    await ok(newOrder(shop, product)());
    expect(await shop.instances[0].stop()).toBe(0);
    expect(await shop.database.query('SELECT 1 FROM outbox')).not.toEqual([]);
  },
);

test.concurrent('when the acknowledgement of a send is lost, every settled row is in the topic', async () => {
  const rig = await keep(Rig.open(through(proxies.LOSSY)));
  await rig.publish(notes('before', 1));
  await expectEffects(rig, 'before', 1);

  const batch = notes('unacknowledged', 30);
  const lost = new Promise((resolve) => {
    proxies.LOSSY.onRequest = (chunk, link) => {
      if (!chunk.includes('unacknowledged')) return;
      proxies.LOSSY.onRequest = undefined;
      resolve(link.loseAnswer());
    };
  });
  await rig.publish(batch.slice(0, 10));
  await lost;
  await rig.publish(batch.slice(10));

  await expectEffects(rig, 'unacknowledged', 30);
  await expectCount(rig, 'outbox', 0);
  const ends = await withAdmin(kafka.brokers, (admin) =>
    admin.fetchTopicOffsets(`${rig.database.name}.notes`),
  );
  expect(ends.reduce((sum, { high }) => sum + Number(high), 0)).toBeGreaterThanOrEqual(1 + 10 + 30);
});

const secure = (changes = {}) => ({
  EVENT_TRANSPORT: 'kafka',
  KAFKA_BROKERS: `localhost:${securePort}`,
  KAFKA_TLS: 'true',
  KAFKA_CA_FILE: certificates.ca,
  KAFKA_SASL_MECHANISM: 'scram-sha-512',
  KAFKA_SASL_USERNAME: 'shop',
  KAFKA_SASL_PASSWORD: 'scram-secret',
  ...changes,
});

test.concurrent.each([
  ['scram-sha-512', 'scram-secret'],
  ['plain', 'plain-secret'],
])('events travel over TLS with SASL %s', async (KAFKA_SASL_MECHANISM, KAFKA_SASL_PASSWORD) => {
  const rig = await keep(Rig.open(secure({ KAFKA_SASL_MECHANISM, KAFKA_SASL_PASSWORD })));
  await rig.publish(notes('secure', 3));
  await expectEffects(rig, 'secure', 3);
  await rig.stop();
});

test.concurrent.each<[string, () => object, RegExp]>([
  ['another authority', () => ({ KAFKA_CA_FILE: certificates.wrongCa }), /unable to verify/],
  [
    'a name that the certificate lacks',
    () => ({ KAFKA_BROKERS: `127.0.0.1:${securePort}` }),
    /does not match/,
  ],
  ['a wrong password', () => ({ KAFKA_SASL_PASSWORD: 'wrong' }), /authentication failed/i],
])('Kafka is refused with %s, and the error says so', async (_, changes, cause) => {
  const rig = await keep(Rig.open(secure(changes()), { roles: [] }));
  await eventually(async () =>
    expect(await rig.get(Transport).progress().catch(describeError)).toMatch(cause),
  );
});
