import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { assertOutsideTransaction, Pools } from '@openrun/database';
import { Jobs } from '@openrun/messaging';
import { eventually, ok, Shop } from '../support/index.js';
import { expectCount, gate, Noted, range, Rig } from '../support/rig.js';
import { expectSold, newOrder } from '../support/traffic.js';

let shop: Shop;
let rig: Rig;
const endpoint = createServer();

beforeAll(async () => {
  shop = await Shop.prepare();
  rig = await Rig.beside(shop, { roles: ['jobs'] });
  await Promise.all([shop.addInstance(), once(endpoint.listen(0, '127.0.0.1'), 'listening')]);
});

afterAll(async () => {
  endpoint.close().closeAllConnections();
  await rig.stop();
  await shop.close();
});

test('a job calls a slow endpoint that writes an outbox row and a job, and nothing waits for a lock', async () => {
  const url = `http://127.0.0.1:${(endpoint.address() as AddressInfo).port}`;
  const call = rig.handle({ kind: 'call', deadlineMs: 80_000 }, async ({ payload, signal }) => {
    assertOutsideTransaction('Calling the endpoint');
    if (payload === 0) await (await fetch(url, { signal })).text();
  });
  const { open, opened } = gate();
  endpoint.on('request', (_, response) => {
    // The same kind, so that the row lands in the index range that the claim read.
    const written = rig.run(async (tx) => {
      tx.publish(Noted, { key: 'endpoint', n: 0 });
      await rig.get(Jobs).enqueue(tx, call, [{ payload: 1 }]);
    });
    void Promise.all([written, opened]).then(() => response.end());
  });

  await rig.enqueue(
    call,
    range(5).map(() => ({ payload: 0 })),
  );
  await expectCount(shop, "jobs WHERE kind = 'call' AND state = 'SENT'", 5);
  const product = await shop.addProduct();
  await Promise.all(range(30).map(() => ok(newOrder(shop, product)())));

  // All of that happened during the five calls, which hold no row and no connection.
  const calling = await rig.jobs("kind = 'call' AND state = 'PROCESSING'");
  const ids = calling.map(({ id }) => id);
  expect(
    await shop.database.query('SELECT id FROM jobs WHERE id IN (?) FOR UPDATE NOWAIT', [ids]),
  ).toHaveLength(5);
  await eventually(() =>
    expect(rig.get(Pools).use()).toContainEqual({ name: 'jobs', size: 4, inUse: 0, waiting: 0 }),
  );

  open();
  await expectCount(shop, "jobs WHERE kind = 'call' AND state = 'SENT' AND runs = 1", 10);
  await expectSold(shop, product, 30);
});
