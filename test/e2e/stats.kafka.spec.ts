import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import kafkajs from 'kafkajs';
import which from 'which';
import { eventually, ok, Shop } from '../support/index.js';
import { withAdmin } from '../support/kafka.js';
import { TcpProxy } from '../support/tcp-proxy.js';

const brokers = process.env.KAFKA_BROKERS;
let shop: Shop;
let products;

const prefixed = (name: string) => `${shop.settings.KAFKA_PREFIX}.${name}`;
const lifetime = ({ id }) => ok(shop.staff.get(`/v1/admin/stats/products/${id}`));

async function metric(series: string, instance: { url: string } = shop) {
  const lines = (await ok(shop.staff.on(instance).get('/metrics'))).split('\n');
  return Number(lines.find((line) => line.startsWith(`${series} `))?.slice(series.length) ?? 0);
}

async function sizeOf(topic: string) {
  const offsets = await withAdmin(brokers, (admin) => admin.fetchTopicOffsets(prefixed(topic)));
  return offsets.reduce((sum, { high }) => sum + Number(high), 0);
}

async function readWithKcat(topic: string) {
  const { stdout } = await promisify(execFile)('kcat', [
    '-b',
    brokers,
    '-C',
    '-t',
    prefixed(topic),
    '-e',
    '-q',
    '-f',
    '%p\t%k\t%h\t%s\n',
  ]);
  return stdout
    .trim()
    .split('\n')
    .map((line) => {
      const [partition, key, headers, value] = line.split('\t');
      return {
        partition: Number(partition),
        key,
        value,
        headers: Object.fromEntries(headers.split(',').map((header) => header.split('='))),
      };
    });
}

async function readWithKafkajs(topic: string) {
  const kafka = new kafkajs.Kafka({ brokers: brokers.split(','), logLevel: kafkajs.logLevel.NOTHING });
  const consumer = kafka.consumer({ groupId: randomUUID(), maxWaitTimeInMs: 100 });
  const messages = [];
  await consumer.subscribe({ topic: prefixed(topic), fromBeginning: true });
  await consumer.run({
    eachMessage: async ({ partition, message }) => {
      const headers = Object.fromEntries(
        Object.entries(message.headers).map(([name, value]) => [name, String(value)]),
      );
      messages.push({ partition, key: String(message.key), value: String(message.value), headers });
    },
  });
  const size = await sizeOf(topic);
  await eventually(() => expect(messages).toHaveLength(size)).finally(() => consumer.disconnect());
  return messages;
}

/** kcat shares no code with the server's client. */
const read = which.sync('kcat', { nothrow: true }) ? readWithKcat : readWithKafkajs;

beforeAll(async () => {
  shop = await Shop.open({ KAFKA_PARTITIONS: 4 });
  products = await Promise.all(Array.from({ length: 12 }, () => shop.addProduct()));
  const [customer, fickle] = [shop.customer(), shop.customer()];
  const items = products.map(({ id }) => ({ productId: id, quantity: 2 }));
  const order = await ok(customer.post('/v1/orders', { items }));
  await ok(customer.post(`/v1/orders/${order.id}/payment`, { paymentKey: 'approved' }));
  await ok(
    customer.post(`/v1/orders/${order.id}/cancel`, {
      items: items.map((item) => ({ ...item, quantity: 1 })),
    }),
  );
  for (const send of [customer.put, customer.put, fickle.put, fickle.delete, fickle.delete])
    await Promise.all(products.map(({ id }) => ok(send(`/v1/products/${id}/like`))));
  await shop.idle();
});
afterAll(() => shop.close());

test('each real change is one CloudEvent, and all of a product is on one partition, in order', async () => {
  const messages = await read('products');
  expect(new Set(messages.map(({ partition }) => partition)).size).toBeGreaterThan(1);
  for (const { id } of products) {
    const own = messages.filter(({ key }) => key === id);
    expect(new Set(own.map(({ partition }) => partition)).size).toBe(1);
    // Delivery is at least once, and a repeat has the same id.
    const types = new Map(own.map(({ headers }) => [headers.ce_id, headers.ce_type]));
    expect([...types.values()]).toEqual(
      ['ordered', 'paid', 'cancelled', 'liked', 'liked', 'unliked'].map((what) => `product.${what}`),
    );
  }
  for (const { key, headers, value } of messages) {
    expect(headers).toMatchObject({
      ce_specversion: '1.0',
      ce_id: expect.stringMatching(/^[\da-f-]{36}$/),
      ce_source: 'openrun',
      ce_time: new Date(headers.ce_time).toISOString(),
      'content-type': 'application/json',
    });
    expect(JSON.parse(value).productId).toBe(key);
  }
});

test('views reach a topic of their own, summed, without touching the outbox', async () => {
  await shop.database.query('CREATE TABLE outbox_writes (events MEDIUMTEXT)');
  await shop.database.query(
    'CREATE TRIGGER note AFTER INSERT ON outbox FOR EACH ROW INSERT INTO outbox_writes VALUES (NEW.events)',
  );
  await Promise.all(
    Array.from({ length: 60 }, () => ok(shop.anonymous.get(`/v1/products/${products[0].id}`))),
  );
  await eventually(async () => expect((await lifetime(products[0])).views).toBe(60));

  expect(await shop.database.query('SELECT * FROM outbox_writes')).toEqual([]);
  const counts = (await read('views')).map(({ value }) => JSON.parse(value).count);
  expect(counts.reduce((sum, count) => sum + count)).toBe(60);
  expect(counts.length).toBeLessThan(60);
});

test('with Kafka away, products are read as usual and the lost views are counted', async () => {
  const away = await TcpProxy.start();
  away.down();
  const instance = await shop.addInstance({ KAFKA_BROKERS: `127.0.0.1:${away.port}` }, { roles: 'api' });
  try {
    for (let turn = 0; turn < 25; turn += 1)
      expect((await shop.anonymous.on(instance).get(`/v1/products/${products[1].id}`)).status).toBe(200);
    await eventually(async () =>
      expect(await metric('openrun_views_dropped_total{reason="send_failed"}', instance)).toBe(25),
    );
  } finally {
    await instance.kill();
    await away.close();
  }
});

test('replaying the topics from offset zero changes no figure', async () => {
  const figures = () => Promise.all([ok(shop.staff.get('/v1/admin/stats/shop')), ...products.map(lifetime)]);
  const before = await figures();
  expect(before[0]).toMatchObject({
    views: 60,
    likes: 12,
    ordersPaid: 1,
    unitsCancelled: 12,
    revenue: 120_000,
  });

  await shop.instances[0].stop();
  for (const topic of ['products', 'views', 'orders']) {
    const partitions = [0, 1, 2, 3].map((partition) => ({ partition, offset: '0' }));
    // Kafka refuses until it has seen the group's member go.
    await eventually(() =>
      withAdmin(brokers, (admin) =>
        admin.setOffsets({ groupId: prefixed('stats'), topic: prefixed(topic), partitions }),
      ),
    );
  }
  await shop.addInstance();
  await shop.idle();

  // Of the order's own events, stats reads the placing and the payment.
  const replayed = (await sizeOf('products')) + (await sizeOf('views')) + 2;
  expect(
    await metric('openrun_consumer_events_total{consumer="stats",outcome="duplicate"}'),
  ).toBeGreaterThanOrEqual(replayed);
  expect(await figures()).toEqual(before);
});
